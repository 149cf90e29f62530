package wire

import (
	"net/url"

	"github.com/itda-go/itda/browser/internal/contain"
	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/net/guard"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/screen"
)

// An Op is what a caller asks for.
type Op string

// The ops. A connection carries one.
const (
	Read      Op = "read"
	Clearance Op = "clearance"
	Close     Op = "close" // Name's sessions; with an Account, its own and the anonymous one
	Stop      Op = "stop"
)

// An Order is the caller's first message.
type Order struct {
	Op            Op
	Request       *net.Request
	Name, Account string
	Way           net.Way
	Setup         contain.Setup
}

// A Report is a message from the worker: a question for the caller's
// [net.PageRules], or without an ID the result.
type Report struct {
	ID      int
	Admit   *url.URL
	Observe *net.Response
	Ready   *net.Response
	Next    *screen.Screen // with Cookies

	Answer  *net.Response
	Cookies net.Jar
	Err     *types.Error
	Again   bool // the browser died, and a new one may do better
}

// A Reply answers the question with its ID.
type Reply struct {
	ID    int
	Route *guard.Route
	Ready bool
	Step  *screen.Step
	Err   *types.Error
}
