package bench

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-eventsv2/internal/acctest"
)

// BenchmarkFunctions times a plan that calls one function many times. The baseline is the same plan
// with Terraform's own function trimspace, and a call's time is its share of the difference.
func BenchmarkFunctions(b *testing.B) {
	const module = `
variable "calls" {}
locals {
  detail   = file("detail.json")
  envelope = "{\"Data\":{\"detail\":${local.detail}}}"
  pattern  = %q
  jsonata  = %q
  subscriber = {
    filter_configuration = [{ filter = [{ scope = "DATA", pattern = local.pattern }] }]
    transformer          = [{ type = "JSONATA", jsonata_configuration = [{ expression = local.jsonata }] }]
    invoke_configuration = [{ target_arn = %[3]q }]
  }
}
output "started" { value = provider::eventsv2::delivery_policy(%[3]q, null) }
output "calls" { value = length([for i in range(var.calls) : %[4]s]) }
`
	calls := map[string]string{
		"event":           `event("shop.orders", "OrderPlaced", local.detail)`,
		"raw_event":       `raw_event(local.detail, {})`,
		"matches":         `matches(local.pattern, "{\"detail\":${local.detail}}")`,
		"evaluate":        `evaluate(local.jsonata, local.envelope)`,
		"simulate":        `simulate(local.subscriber, local.envelope)`,
		"delivery_policy": `delivery_policy("` + sinkARN + `", null)`,
	}
	for _, size := range []struct {
		name             string
		kilobytes, calls int
	}{{"1kB", 1, 1000}, {"200kB", 200, 100}} {
		b.Run(size.name, func(b *testing.B) {
			w, f := acctest.NewWorkspace(b, ""), figures{}
			w.Write("detail.json", strings.Replace(order(0, 0), items, strings.Repeat(","+items, size.kilobytes)[1:], 1))
			plan := func(call string) float64 {
				w.Write("main.tf", fmt.Sprintf(module, tenantPattern(0), expression, sinkARN, call))
				return milliseconds(timed(b, w.Command("plan", fmt.Sprint("-var=calls=", size.calls))))
			}
			for b.Loop() {
				baseline := plan("trimspace(local.detail)")
				f.add("baseline-ms", baseline)
				for name, call := range calls {
					f.add(name+"-ms/call", (plan("provider::eventsv2::"+call)-baseline)/float64(size.calls))
				}
			}
			f.report(b)
		})
	}
}
