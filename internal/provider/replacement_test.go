package provider_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/eventbridgev2"
	"github.com/aws/aws-sdk-go-v2/service/eventbridgev2/types"
	"golang.org/x/sync/errgroup"

	"terraform-provider-eventsv2/internal/acctest"
	"terraform-provider-eventsv2/internal/engine/report"
)

// prefixed is the cure for the gap in a replacement.
func prefixed(prefix, targetARN string) string {
	return strings.Replace(subscriberTo("test", targetARN, "", deadLetters, "lifecycle { create_before_destroy = true }"),
		`name          = "test"`, `name_prefix = "`+prefix+`"`, 1)
}

func TestAChangeThatLosesOrRepeatsEventsWarns(t *testing.T) {
	t.Parallel()
	const replay = "starting_position = \"POINT_IN_TIME\"\npoint_in_time_configuration { point_type = \"HORIZON\" }"
	s := acctest.Local(t)
	w := acctest.NewWorkspace(t, s.Provider()+acctest.Bus+subscriber("latest")+subscriber("replay", replay)+subscriber("resumed", `state = "STOPPED"`))
	w.Apply()

	w.Write("main.tf", s.Provider()+acctest.Bus+subscriberTo("latest", queue+"-2", "")+subscriberTo("replay", queue+"-2", "", replay)+
		subscriber("resumed", `resume_position = "LATEST"`))
	mustSay(t, w.Report("plan"), 0, `"latest" [replace-loses-events]`, `"replay" [replace-replays-history]`, `"resumed" [resume-skips-backlog]`)

	w.Write("main.tf", s.Provider()+strings.Replace(acctest.Bus, `name = "test"`, `name = "other"`, 1))
	mustSay(t, w.Report("plan"), 0, "[bus-replaced]")
}

func TestCreateBeforeDestroyUnderOneNameKeepsTheOldSubscriber(t *testing.T) {
	t.Parallel()
	s := acctest.Local(t)
	config := s.Provider() + acctest.Bus + subscriber("test", "lifecycle { create_before_destroy = true }")
	w := acctest.NewWorkspace(t, config)
	w.Apply()
	w.Write("main.tf", strings.Replace(config, queue, queue+"-2", 1))
	mustSay(t, w.Report("apply", "-auto-approve"), 1, "create_before_destroy clashes", "ResourceAlreadyExistsException", "name_prefix instead")
	if stored := described(t, s)["test"]; stored == nil || *stored.InvokeConfiguration.TargetArn != queue {
		t.Errorf("the old subscriber is gone: %v", stored)
	}
}

// lostInReplacement changes a subscriber's target while a publisher runs, and counts the events that reach neither target.
func lostInReplacement(t *testing.T, declare func(targetARN string) string) int {
	t.Helper()
	// Each write takes as long as it might on a network, so that a gap has room for events.
	s := intercepted(t, func(c call, forward func() answer) answer {
		if !c.reads() {
			time.Sleep(300 * time.Millisecond)
		}
		return forward()
	})
	w := acctest.NewWorkspace(t, s.Provider()+acctest.Bus+declare(queue))
	w.Apply()

	missing, bus := map[string]bool{}, onlyBus(t, s)
	publishing, stop := context.WithTimeout(t.Context(), time.Minute)
	var publisher errgroup.Group
	publisher.Go(func() error {
		for ; publishing.Err() == nil; time.Sleep(10 * time.Millisecond) {
			output, err := s.PutEvents(t.Context(), &eventbridgev2.PutEventsInput{
				EventBusArn: bus, Entries: []types.PutEventsRequestEntry{{Source: new("shop"), DetailType: new("Order")}},
			})
			if err != nil {
				return err
			}
			missing[*output.Entries[0].EventId] = true
		}
		return nil
	})
	w.Write("main.tf", s.Provider()+acctest.Bus+declare(queue+"-2"))
	w.Apply()
	stop()
	acctest.Must(t, publisher.Wait())

	for id := range missing {
		_, err := s.Settle(t.Context(), report.SettleRequest{EventID: id})
		acctest.Must(t, err)
	}
	for message, err := range s.Deliveries(t.Context(), "") {
		acctest.Must(t, err)
		delete(missing, message.EventIDs[0])
	}
	return len(missing)
}

func TestANamePrefixWithCreateBeforeDestroyLosesNoEvent(t *testing.T) {
	t.Parallel()
	if lost := lostInReplacement(t, func(target string) string { return subscriberTo("test", target, "") }); lost == 0 {
		t.Error("a plain replacement lost nothing, so this test cannot show the cure")
	}
	if lost := lostInReplacement(t, func(target string) string { return prefixed("orders-", target) }); lost > 0 {
		t.Errorf("%d events were lost", lost)
	}
}
