package lifecycle

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/eventbridgev2"

	"terraform-provider-eventsv2/internal/mapping"
	"terraform-provider-eventsv2/internal/provider/field"
)

const (
	tags    = "tags"
	tagsAll = "tags_all"
)

func tagsIn(object mapping.Object, name string) mapping.Object {
	values, _ := object[name].(mapping.Object)
	return field.WithoutNulls(values)
}

// withDefaultTags returns the configuration with the provider's tags under its own.
func (k *Kind) withDefaultTags(conn *Connection, config mapping.Object) mapping.Object {
	defaults, _ := conn.DefaultTags.(mapping.Object)
	if !k.tagged() || len(defaults) == 0 || mapping.IsUnknown(config[tags]) {
		return config
	}
	merged := field.WithoutNulls(defaults)
	maps.Copy(merged, tagsIn(config, tags))
	config = maps.Clone(config)
	config[tags] = merged
	return config
}

// plannedTags is tags_all, given a configuration that has its default tags.
func (c *Connection) plannedTags(config mapping.Object) any {
	// An unknown value may turn out to be null, which would take its key away.
	if !mapping.IsWhollyKnown(c.DefaultTags) || !mapping.IsWhollyKnown(config[tags]) {
		return mapping.Unknown{}
	}
	all := mapping.Object{}
	maps.Copy(all, tagsIn(config, tags))
	return all
}

func sameTags(a, b mapping.Object) bool {
	return !mapping.IsUnknown(b[tagsAll]) && maps.Equal(tagsIn(a, tagsAll), tagsIn(b, tagsAll))
}

// refreshOwnTags sets tags to those at the service that the provider's defaults, now or at the last apply, do not account for.
func (c *Connection) refreshOwnTags(state, prior mapping.Object) {
	written, applied, own := tagsIn(state, tags), tagsIn(prior, tagsAll), tagsIn(state, tagsAll)
	defaults, _ := c.DefaultTags.(mapping.Object)
	maps.DeleteFunc(own, func(key string, value any) bool {
		return written[key] == nil && (defaults[key] == value || applied[key] == value || !mapping.IsWhollyKnown(c.DefaultTags))
	})
	if !maps.Equal(written, own) {
		state[tags] = own
	}
}

// readTags leaves out the tags that AWS adds, since nobody else can write or remove them.
func (c *Connection) readTags(ctx context.Context, arn string) (mapping.Object, error) {
	output, err := c.ListTagsForResource(ctx, &eventbridgev2.ListTagsForResourceInput{ResourceArn: &arn})
	if err != nil {
		return nil, err
	}
	all := mapping.Object{}
	for key, value := range output.Tags {
		if !strings.HasPrefix(key, "aws:") {
			all[key] = value
		}
	}
	return all, nil
}

// updateTags removes before it adds, so that the count never passes the limit.
func (c *Connection) updateTags(ctx context.Context, arn string, change *Change) error {
	before, after := tagsIn(change.Prior, tagsAll), tagsIn(change.Planned, tagsAll)
	removed := slices.DeleteFunc(slices.Sorted(maps.Keys(before)), func(key string) bool { return after[key] != nil })
	if len(removed) > 0 {
		err := c.Write(ctx, func() error {
			_, err := c.UntagResource(ctx, &eventbridgev2.UntagResourceInput{ResourceArn: &arn, TagKeys: removed})
			return err
		})
		if err != nil {
			return err
		}
	}
	maps.DeleteFunc(after, func(key string, value any) bool { return before[key] == value })
	if len(after) == 0 {
		return nil
	}
	input, _ := Request[eventbridgev2.TagResourceInput](mapping.Object{"resource_arn": arn, tags: after})
	return c.Write(ctx, func() error {
		_, err := c.TagResource(ctx, input)
		return err
	})
}
