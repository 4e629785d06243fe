package protocol

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	goplugin "github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/ompi-go/ompi-go/framework"
)

const service = "ompigo.plugin.v1.Component"

// MaxMessage bounds a message in either direction.
const MaxMessage = 256 << 20

// ErrNoAnswer marks an error of the connection, and not of the component.
var ErrNoAnswer = errors.New("gave no proper answer")

// Method is a call that takes a Q and returns an A.
type Method[Q, A any] string

// Call calls the plugin. A component's refusal comes back as a framework.Refusal.
func (m Method[Q, A]) Call(ctx context.Context, conn *grpc.ClientConn, question Q) (answer A, err error) {
	err = conn.Invoke(ctx, "/"+service+"/"+string(m), &question, &answer, grpc.ForceCodec(Codec{}), grpc.MaxCallRecvMsgSize(MaxMessage))
	switch s := status.Convert(err); s.Code() {
	case codes.OK:
		return answer, nil
	case codes.FailedPrecondition:
		return answer, framework.Decline("%s", s.Message())
	case codes.Aborted:
		return answer, errors.New(s.Message())
	case codes.ResourceExhausted:
		return answer, fmt.Errorf("a question to a plugin, or its answer, may take %d MiB, and this %s takes more: %s", MaxMessage>>20, m, s.Message())
	default:
		return answer, fmt.Errorf("%w to %s: %s", ErrNoAnswer, m, s.Message())
	}
}

// Handler returns the plugin's side of the call.
func (m Method[Q, A]) Handler(serve func(Q) (A, error)) grpc.MethodDesc {
	handle := func(_ any, _ context.Context, decode func(any) error, _ grpc.UnaryServerInterceptor) (any, error) {
		var question Q
		if err := decode(&question); err != nil {
			return nil, err
		}
		answer, err := serve(question)
		if _, declined := errors.AsType[*framework.Refusal](err); declined {
			return nil, status.Error(codes.FailedPrecondition, err.Error())
		} else if err != nil {
			return nil, status.Error(codes.Aborted, err.Error())
		}
		return &answer, nil
	}
	return grpc.MethodDesc{MethodName: string(m), Handler: handle}
}

// Codec puts messages into JSON. Unlike generated protobuf code, it adds nothing
// to the start of a program.
type Codec struct{}

// Name is the content subtype.
func (Codec) Name() string { return "json" }

// Marshal encodes a message.
func (Codec) Marshal(message any) ([]byte, error) { return json.Marshal(message) }

// Unmarshal decodes a message.
func (Codec) Unmarshal(data []byte, message any) error { return json.Unmarshal(data, message) }

// Plugins returns the service as go-plugin wants it. The rank's side has no handlers.
func Plugins(handlers ...grpc.MethodDesc) goplugin.PluginSet {
	return goplugin.PluginSet{service: component{handlers: handlers}}
}

// Dispense returns the connection on which to Call.
func Dispense(client goplugin.ClientProtocol) (*grpc.ClientConn, error) {
	dispensed, err := client.Dispense(service)
	conn, _ := dispensed.(*grpc.ClientConn)
	return conn, err
}

type component struct {
	goplugin.NetRPCUnsupportedPlugin
	handlers []grpc.MethodDesc
}

func (c component) GRPCServer(_ *goplugin.GRPCBroker, server *grpc.Server) error {
	server.RegisterService(&grpc.ServiceDesc{ServiceName: service, Methods: c.handlers}, nil)
	return nil
}

func (component) GRPCClient(_ context.Context, _ *goplugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return conn, nil
}
