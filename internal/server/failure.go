package server

import (
	"errors"
	"net/http"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/eventbridgev2"
	"github.com/aws/aws-sdk-go-v2/service/eventbridgev2/schemas"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/traits"
)

// failure is an error as it goes on the wire.
type failure struct {
	status int
	// shape is the exception's name, with its namespace if the API's model has it.
	shape   string
	message string
}

func (f *failure) Error() string { return f.message }

func (f *failure) code() string { return f.shape[strings.IndexByte(f.shape, '#')+1:] }

func invalid(status int, message string) *failure {
	return &failure{status, schemas.InvalidInputException.ID().String(), message}
}

func denied(message string) *failure {
	return &failure{http.StatusForbidden, schemas.AccessDeniedException.ID().String(), message}
}

// asFailure gives one of the SDK's exceptions the status that the model gives it. Anything else is our own fault.
func asFailure(err error) *failure {
	if ready, ok := errors.AsType[*failure](err); ok {
		return ready
	}
	if exception, ok := errors.AsType[smithy.APIError](err); ok {
		if entry, ok := eventbridgev2.TypeRegistry.LookupEntry(exception.ErrorCode()); ok {
			if status, ok := smithy.SchemaTrait[*traits.HTTPError](entry.Schema); ok {
				return &failure{status.Code, entry.Schema.ID().String(), strings.ToValidUTF8(exception.ErrorMessage(), "\uFFFD")}
			}
		}
	}
	return &failure{http.StatusInternalServerError, schemas.InternalException.ID().String(), strings.ToValidUTF8(err.Error(), "\uFFFD")}
}
