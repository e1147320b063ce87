package client

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/aws/smithy-go/middleware"
)

// account finds out who the caller is, and holds it to the allowed accounts.
type account struct {
	configured string
	allowed    []string
	// ask finds the account of the credentials. It is nil where nobody can be asked.
	ask func(context.Context) (string, error)

	mu     sync.Mutex
	answer string
}

func (a *account) get(ctx context.Context) (string, error) {
	id := a.configured
	// The list guards against the wrong credentials, so it does not take the configuration's word for them.
	if a.ask != nil && (id == "" || len(a.allowed) > 0) {
		var err error
		if id, err = a.askOnce(ctx); err != nil {
			return "", fmt.Errorf("cannot find the account of the AWS credentials: %w", err)
		}
		if a.configured != "" && a.configured != id {
			return "", fmt.Errorf("account_id is %s, but the AWS credentials belong to account %s", a.configured, id)
		}
	}
	switch {
	case len(a.allowed) == 0 || slices.Contains(a.allowed, id):
		return id, nil
	case id == "":
		return "", errors.New("allowed_account_ids cannot be enforced, because an endpoint does not tell the caller's account: set account_id too")
	default:
		return "", fmt.Errorf("account %s is not in allowed_account_ids (%s)", id, strings.Join(a.allowed, ", "))
	}
}

// askOnce remembers an answer but not a failure, which may have been the caller's own timeout.
func (a *account) askOnce(ctx context.Context) (string, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.answer != "" {
		return a.answer, nil
	}
	var err error
	a.answer, err = a.ask(ctx)
	return a.answer, err
}

// permit fails if no call may be made.
func (a *account) permit(ctx context.Context) error {
	if len(a.allowed) == 0 {
		return nil
	}
	_, err := a.get(ctx)
	return err
}

// ready runs before every call, outside the retry loop.
func (c *Client) ready(ctx context.Context) error {
	if err := c.account.permit(ctx); err != nil || c.local == nil {
		return err
	}
	return c.local.open(ctx)
}

func (c *Client) addReadiness(stack *middleware.Stack) error {
	return stack.Initialize.Add(middleware.InitializeMiddlewareFunc("Readiness",
		func(ctx context.Context, in middleware.InitializeInput, next middleware.InitializeHandler) (middleware.InitializeOutput, middleware.Metadata, error) {
			if err := c.ready(ctx); err != nil {
				return middleware.InitializeOutput{}, middleware.Metadata{}, err
			}
			return next.HandleInitialize(ctx, in)
		}), middleware.Before)
}
