list "eventsv2_subscriber" "large" {
  provider = eventsv2

  config {
    name_prefix = "large-"
  }
}
