package e2e

import (
	"testing"

	"terraform-provider-eventsv2/internal/acctest"
)

func TestMain(m *testing.M) { acctest.Main(m) }
