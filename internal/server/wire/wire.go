// Package wire is the server's side of Smithy RPC v2 CBOR.
//
// smithy-go ships only the client's side, but its codec is symmetrical: what
// writes a request can write a response, and what reads a response can read a
// request. This package turns it around, and adds the distrust that a server
// needs. Its functions are safe for concurrent use.
package wire

import (
	"github.com/aws/aws-sdk-go-v2/service/eventbridgev2/schemas"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/transport/http/protocol/rpcv2"
)

// Codec reads requests and writes responses.
type Codec struct {
	protocol *rpcv2.Protocol
	// operation stands for all of them: the protocol only asks whether there is a body.
	operation *smithy.OperationSchema
}

// NewCodec returns a codec for the Custom Event Bus API.
func NewCodec() *Codec {
	return &Codec{
		protocol:  rpcv2.NewCBOR(schemas.AWSEventsV2),
		operation: smithy.NewOperationSchema(schemas.PutEvents, schemas.PutEventsRequest, schemas.PutEventsResponse),
	}
}
