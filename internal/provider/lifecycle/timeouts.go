package lifecycle

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"terraform-provider-eventsv2/internal/mapping"
)

// Timeouts is the name of the block that bounds each operation.
const Timeouts = "timeouts"

// TimeoutsBlock declares a timeout for each of the operations, among create, read, update and delete.
func TimeoutsBlock(ctx context.Context, fallback time.Duration, operations ...string) schema.Block {
	describe := func(operation string) string {
		return fmt.Sprintf("How long the %s may take, such as `30s` or `2h`. Defaults to `%s`.", operation, strings.TrimSuffix(fallback.String(), "0s"))
	}
	return timeouts.Block(ctx, timeouts.Opts{
		Create: slices.Contains(operations, "create"), CreateDescription: describe("create"),
		Read: slices.Contains(operations, "read"), ReadDescription: describe("read"),
		Update: slices.Contains(operations, "update"), UpdateDescription: describe("update"),
		Delete: slices.Contains(operations, "delete"), DeleteDescription: describe("delete"),
	})
}

// Timeout returns the time allowed for an operation. The block's validator has refused a malformed one.
func Timeout(object mapping.Object, operation string, fallback time.Duration) time.Duration {
	if timeout, err := time.ParseDuration(mapping.Text(object, Timeouts, operation)); err == nil {
		return timeout
	}
	return fallback
}
