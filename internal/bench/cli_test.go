package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"terraform-provider-eventsv2/internal/acctest"
)

// BenchmarkCLI times each command on a small input and a large one, beside the program's start-up.
func BenchmarkCLI(b *testing.B) {
	for _, size := range []struct {
		name                string
		subscribers, events int
	}{{"small", 1, 1}, {"large", 1000, 10_000}} {
		b.Run(size.name, func(b *testing.B) {
			w := workspace(b, "subscribers", acctest.Mirror(), size.subscribers)
			w.Must("plan", "-out=saved")
			w.Write("plan.json", w.Must("show", "-json", "saved"))
			var lines strings.Builder
			for number := range size.events {
				fmt.Fprintf(&lines, `{"Source":"shop.orders","DetailType":"OrderPlaced","Detail":%s}`+"\n", order(number%size.subscribers, number))
			}
			events := filepath.Join(w.Dir, "events.jsonl")
			acctest.Must(b, os.WriteFile(events, []byte(lines.String()), 0o600))

			f := figures{}
			for b.Loop() {
				store := acctest.Local(b)
				subscribe(b, store.Client, acctest.CreateBus(b, store.Client), size.subscribers)
				for _, args := range [][]string{{"help"}, {"check", filepath.Join(w.Dir, "plan.json")}, {"publish", events}, {"deliveries"}, {"diagnose"}} {
					command := exec.Command(acctest.Binary(b), args...)
					command.Env = append(os.Environ(), "EVENTSV2_STORE="+store.Store)
					f.add(args[0]+"-ms", milliseconds(timed(b, command)))
				}
			}
			f.report(b)
		})
	}
}
