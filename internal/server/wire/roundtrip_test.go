package wire

import (
	"reflect"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/eventbridgev2"
	"github.com/aws/aws-sdk-go-v2/service/eventbridgev2/types"
	"github.com/aws/smithy-go"
)

// schemaSpy learns the schema of an empty input, which writes nothing but its own braces.
type schemaSpy struct {
	smithy.ShapeSerializer
	schema *smithy.Schema
}

func (s *schemaSpy) WriteStruct(schema *smithy.Schema) { s.schema = schema }
func (s *schemaSpy) CloseStruct()                      {}

func fill(value reflect.Value) {
	switch target := value.Addr().Interface().(type) {
	case *time.Time:
		*target = time.UnixMilli(1800000000123).UTC()
		return
	case *types.EventSourceConfiguration:
		member := &types.EventSourceConfigurationMemberAwsServiceEventsConfiguration{}
		fill(reflect.ValueOf(member).Elem())
		*target = member
		return
	}
	switch value.Kind() {
	case reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		fill(value.Elem())
	case reflect.Struct:
		for field, member := range value.Fields() {
			if field.IsExported() {
				fill(member)
			}
		}
	case reflect.Slice:
		value.Set(reflect.MakeSlice(value.Type(), 2, 2))
		fill(value.Index(0))
		fill(value.Index(1))
	case reflect.Map:
		element := reflect.New(value.Type().Elem()).Elem()
		fill(element)
		value.Set(reflect.MakeMap(value.Type()))
		value.SetMapIndex(reflect.ValueOf("key"), element)
	case reflect.String:
		value.SetString("text")
	default:
		value.Set(reflect.ValueOf(7).Convert(value.Type()))
	}
}

// A newer SDK that adds a kind of member fails here.
func TestEveryMemberOfEveryRequestSurvives(t *testing.T) {
	codec, operations := NewCodec(), 0
	for method := range reflect.TypeFor[*eventbridgev2.Client]().Methods() {
		if method.Name == "Options" {
			continue
		}
		operations++
		t.Run(method.Name, func(t *testing.T) {
			type input interface {
				Structure
				smithy.Serializable
			}
			sent, _ := reflect.New(method.Type.In(2).Elem()).Interface().(input)
			received, _ := reflect.New(method.Type.In(2).Elem()).Interface().(input)
			var spy schemaSpy
			sent.Serialize(&spy)
			fill(reflect.ValueOf(sent).Elem())
			if err := codec.Decode(codec.Encode(sent), spy.schema, received); err != nil {
				t.Fatal(err)
			}
			if !reflect.DeepEqual(sent, received) {
				t.Errorf("sent %+v, received %+v", sent, received)
			}
		})
	}
	if operations != 25 {
		t.Errorf("the SDK has %d operations, and the server routes 25", operations)
	}
}
