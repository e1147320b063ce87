package e2e_test

import (
	"testing"

	"terraform-provider-eventsv2/internal/acctest"
)

func TestMain(m *testing.M) { acctest.Main(m) }
