package engine

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"time"

	"terraform-provider-eventsv2/internal/engine/store"
	"terraform-provider-eventsv2/internal/target"
)

// The values of TargetSettings.Targets.
const (
	TargetsSandbox = "sandbox"
	TargetsAWS     = "aws"
)

// defaultRetryDelay is the delay before a first retry.
const defaultRetryDelay = time.Second

// TargetSettings say where deliveries go. A zero field was not given.
//
// A store remembers the Targets, Endpoint and Routes that it was last opened
// with, if any of them was given. A process with others delivers nothing.
type TargetSettings struct {
	// Targets is TargetsSandbox, the default, or TargetsAWS.
	Targets string
	// Endpoint takes every call to a target, in place of the sandbox or AWS.
	Endpoint string
	// Routes maps single targets' ARNs to URLs.
	Routes map[string]string
	// RetryDelay is the delay before a first retry. Each later one doubles it.
	RetryDelay time.Duration
}

// Validate checks the settings, without I/O. Its errors never quote a URL.
func (s TargetSettings) Validate() error {
	var errs []error
	if s.Targets != "" && s.Targets != TargetsSandbox && s.Targets != TargetsAWS {
		errs = append(errs, fmt.Errorf("targets must be %q or %q, not %q", TargetsSandbox, TargetsAWS, s.Targets))
	}
	if s.Endpoint != "" && origin(s.Endpoint) == "" {
		errs = append(errs, errors.New("the target endpoint must be an http:// or https:// URL"))
	}
	for _, arn := range slices.Sorted(maps.Keys(s.Routes)) {
		if _, err := target.Parse(arn); err != nil {
			errs = append(errs, fmt.Errorf("the route for %q does not name a target: %w", arn, err))
		} else if origin(s.Routes[arn]) == "" {
			errs = append(errs, fmt.Errorf("the route for %s must be an http:// or https:// URL", arn))
		}
	}
	if s.RetryDelay < 0 {
		errs = append(errs, errors.New("the retry delay must not be negative"))
	}
	return errors.Join(errs...)
}

// origin is the part of an HTTP URL that holds no secret, or "" if it is no such URL.
func origin(text string) string {
	parsed, err := url.Parse(text)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return ""
	}
	return parsed.Scheme + "://" + parsed.Host
}

// sandboxed reports whether the targets that have no route are the sandbox's.
func (s TargetSettings) sandboxed() bool {
	return s.Targets != TargetsAWS && s.Endpoint == ""
}

func (s TargetSettings) identify() store.Targets {
	description := "sandbox targets"
	if s.Endpoint != "" {
		description = "targets at " + origin(s.Endpoint)
	} else if s.Targets == TargetsAWS {
		description = "targets on AWS"
	}
	if len(s.Routes) > 0 {
		description += fmt.Sprintf(" with %d routed elsewhere", len(s.Routes))
	}
	// Printing sorts a map, and is the same for a nil one as for an empty one.
	digest := sha256.Sum256(fmt.Appendf(nil, "%t %q %q", s.sandboxed(), s.Endpoint, s.Routes))
	return store.Targets{Digest: hex.EncodeToString(digest[:]), Description: description}
}

// remember records the settings in the store, if they were given.
func (s TargetSettings) remember(ctx context.Context, in *store.Store) error {
	if s.Targets == "" && s.Endpoint == "" && len(s.Routes) == 0 {
		return nil
	}
	if objection, err := s.objection(in.Read(ctx)); err != nil || objection == "" {
		return err
	}
	return in.Write(ctx, func(tx *store.Tx) error {
		// Of several nodes that start together, the later ones must not evict the first.
		if objection, err := s.objection(tx.Reader); err != nil || objection == "" {
			return err
		}
		return tx.SetTargets(s.identify())
	})
}

// objection says why a process with these settings must not deliver, or is empty if it may.
func (s TargetSettings) objection(read store.Reader) (string, error) {
	remembered, err := read.Targets()
	own, theirs := s.identify(), cmp.Or(remembered, new(TargetSettings{}.identify()))
	if err != nil || own.Digest == theirs.Digest {
		return "", err
	}
	return fmt.Sprintf("This process delivers nothing: the store is set to deliver to %s, and this process has other settings (%s). "+
		"Events wait in the store for a process with the store's settings. To change them, give targets, the target endpoint or routes explicitly.",
		theirs.Description, own.Description), nil
}
