package target_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/eventbridgev2"
	"github.com/aws/aws-sdk-go-v2/service/eventbridgev2/types"
	"github.com/google/go-cmp/cmp"

	"terraform-provider-eventsv2/internal/finding"
	"terraform-provider-eventsv2/internal/target"
)

func TestExpression(t *testing.T) {
	for value, want := range map[string]bool{
		"{% a %}": true, "{%a%}": true, "{%%}": true, "{%\na\n%}": true,
		"{%}": false, " {% a %}": false, "{% a %}\n": false, "{% a": false, "x-{% a %}": false, "": false,
	} {
		if source, ok := target.Expression(value); ok != want || ok && "{%"+source+"%}" != value {
			t.Errorf("Expression(%q) = %q, %t", value, source, ok)
		}
	}
}

// fill sets every plain string below value to its own path, and returns those paths.
func fill(value reflect.Value, path finding.Path) []string {
	switch value.Kind() {
	case reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		return fill(value.Elem(), path)
	case reflect.Struct:
		var paths []string
		for field, member := range value.Fields() {
			if field.IsExported() {
				paths = append(paths, fill(member, path.Member(field.Name))...)
			}
		}
		return paths
	case reflect.Slice:
		value.Set(reflect.MakeSlice(value.Type(), 1, 1))
		return fill(value.Index(0), path.Index(0))
	case reflect.Map:
		element := reflect.New(value.Type().Elem()).Elem()
		paths := fill(element, path.Value("key"))
		value.Set(reflect.MakeMap(value.Type()))
		value.SetMapIndex(reflect.ValueOf("key"), element)
		return paths
	default:
		if value.Type() != reflect.TypeFor[string]() {
			return nil
		}
		value.SetString(path.String())
		return []string{path.String()}
	}
}

// A member that the SDK adds later fails this test until it is walked, or listed as a literal.
func TestMembersCoverTheSDK(t *testing.T) {
	in := &eventbridgev2.CreateSubscriberInput{}
	paths := append(
		fill(reflect.ValueOf(&in.InvokeConfiguration).Elem(), finding.At("InvokeConfiguration")),
		fill(reflect.ValueOf(&in.Transformer).Elem(), finding.At("Transformer"))...)
	want := map[string]string{}
	for _, path := range paths {
		if !strings.HasSuffix(path, "Arn") && !strings.HasSuffix(path, "DataType") && !strings.HasSuffix(path, "BinaryValue") {
			want[path] = path
		}
	}

	got, names := map[string]string{}, 0
	for _, member := range target.Members(in) {
		path := member.Path().String()
		if member.Role == target.Name {
			names++
			continue
		}
		got[path] = member.Value
		if perCall := strings.Contains(path, "Lambda") || strings.Contains(path, "StepFunctions") || strings.Contains(path, "Universal"); member.PerCall() != perCall {
			t.Errorf("%s: PerCall is %t", path, member.PerCall())
		}
		if member.Secret() != strings.Contains(path, `["key"]`) {
			t.Errorf("%s: Secret is %t", path, member.Secret())
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if names != 6 {
		t.Errorf("walked the keys of %d maps, want 6", names)
	}
}

func TestResolveLeavesTheConfigurationAlone(t *testing.T) {
	var invoke, pristine *types.InvokeConfiguration
	fill(reflect.ValueOf(&invoke).Elem(), nil)
	fill(reflect.ValueOf(&pristine).Elem(), nil)
	target.ParametersOf(invoke).Resolve(func(target.Member) *string { return new("changed") })
	if !reflect.DeepEqual(invoke, pristine) {
		t.Error("the configuration changed")
	}
}
