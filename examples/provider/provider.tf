terraform {
  required_providers {
    eventsv2 = { source = "terraform.local/local/eventsv2" }
  }
}

provider "eventsv2" {
  region = "us-east-1"

  default_tags {
    tags = { team = "shop" }
  }

  local {} # The bundled engine. Remove this block to use AWS.
}
