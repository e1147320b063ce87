list "eventsv2_event_source" "all" {
  provider = eventsv2
}
