list "eventsv2_event_bus" "all" {
  provider = eventsv2
}
