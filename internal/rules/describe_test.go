package rules

import (
	"reflect"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/eventbridgev2"

	"terraform-provider-eventsv2/internal/rules/apimodel"
)

func TestEveryPatternOfTheModelHasWords(t *testing.T) {
	var visit func(*apimodel.Shape)
	visit = func(shape *apimodel.Shape) {
		if shape == nil {
			return
		}
		if shape.Pattern != nil && formats[shape.Name] == "" {
			t.Errorf("formats lacks %s", shape.Name)
		}
		visit(shape.Key)
		visit(shape.Element)
		for _, member := range shape.Members {
			visit(member.Shape)
		}
	}
	for method := range reflect.TypeFor[*eventbridgev2.Client]().Methods() {
		visit(apimodel.Lookup(method.Name + "Input"))
	}
}
