package mcp_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/itda-go/itda/mcp"
	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/setup"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/sites/sandbox"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/clock/clocktest"
	"github.com/itda-go/itda/types/jsontree"
)

const newest, older = "2026-07-28", "2025-06-18"

// A rig is a data directory, and the means to serve it.
type rig struct {
	*setup.Manager
	t     testing.TB
	clock *clocktest.Clock
	env   map[string]string
	// onLookup, if set, runs whenever a variable is read.
	onLookup func()
}

func newRig(t testing.TB) *rig {
	r := &rig{t: t, clock: &clocktest.Clock{}, env: map[string]string{
		"ITDA_HOME": t.TempDir(), "ITDA_ALLOW_LOCAL": "1", "ITDA_SECRET_STORE": "env", "ITDA_TRANSPORT": "http",
		"ITDA_SECRET__SANDBOX__DEFAULT__API_KEY": sandbox.Key,
	}}
	r.Manager = r.open()
	return r
}

// open opens the data directory as another process would.
func (r *rig) open() *setup.Manager {
	config, err := runtime.FromEnv(func(key string) string {
		if r.onLookup != nil {
			r.onLookup()
		}
		return r.env[key]
	})
	r.must(err)
	config.Clock = r.clock
	m, err := setup.Open(setup.Config{Runtime: config})
	r.must(err)
	r.t.Cleanup(func() { _ = m.Close() })
	return m
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

type nobody struct{}

func (nobody) Step(int, int, string) {}
func (nobody) Tell(string)           {}

func (r *rig) add(definition string) {
	r.t.Helper()
	c, err := r.Obtain(r.t.Context(), setup.Origin{Source: "-", Stdin: strings.NewReader(definition)})
	r.must(err)
	r.must(r.Install(r.t.Context(), c, person.Consent{Force: true}, nobody{}))
}

func (r *rig) host(site http.Handler) (address string) {
	server := httptest.NewServer(site)
	r.t.Cleanup(server.Close)
	return server.URL
}

// addSite installs operations, written as YAML, for a site that handler answers.
func (r *rig) addSite(name, operations string, handler http.HandlerFunc) {
	r.t.Helper()
	r.add("site: {name: " + name + ", base_url: " + r.host(handler) + "}\noperations:\n" + operations)
}

func (r *rig) addSandbox() *sandbox.Site {
	site := sandbox.New()
	r.add(string(sandbox.Spec(r.host(site))))
	return site
}

// start runs a server. stop closes its input and waits for it to return.
func (r *rig) start(options mcp.Options) (in io.WriteCloser, out io.ReadCloser, stop func()) {
	serverIn, in := io.Pipe()
	out, serverOut := io.Pipe()
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		defer serverOut.Close()
		if err := mcp.Serve(context.Background(), r.Manager, options, serverIn, discardWhenClosed{serverOut}); err != nil {
			r.t.Errorf("Serve: %v", err)
		}
	}()
	stop = func() { _ = in.Close(); <-ended }
	r.t.Cleanup(stop)
	return in, out, stop
}

type discardWhenClosed struct{ io.Writer }

func (w discardWhenClosed) Write(p []byte) (int, error) {
	_, _ = w.Writer.Write(p)
	return len(p), nil
}

// An agent is the official client, connected to a server.
type agent struct {
	*sdk.ClientSession
	t testing.TB
}

func (r *rig) connect(options mcp.Options, client *sdk.ClientOptions) agent {
	return r.connectAs(newest, options, client)
}

func (r *rig) connectAs(protocol string, options mcp.Options, client *sdk.ClientOptions) agent {
	r.t.Helper()
	in, out, _ := r.start(options)
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, client).
		Connect(r.t.Context(), &sdk.IOTransport{Reader: out, Writer: in}, &sdk.ClientSessionOptions{ProtocolVersion: protocol})
	r.must(err)
	r.t.Cleanup(func() { _ = session.Close() })
	if got := session.InitializeResult().ProtocolVersion; got != protocol {
		r.t.Fatalf("speaking %s, want %s", got, protocol)
	}
	return agent{session, r.t}
}

func (a agent) tools() map[string]*sdk.Tool {
	a.t.Helper()
	tools := map[string]*sdk.Tool{}
	for tool, err := range a.Tools(a.t.Context(), nil) {
		if err != nil || tools[tool.Name] != nil {
			a.t.Fatalf("listing %v: %v", tool, err)
		}
		tools[tool.Name] = tool
	}
	return tools
}

// A reply is a tool's result, with the envelope that its text holds.
type reply struct {
	*sdk.CallToolResult
	text     string
	envelope jsontree.Value
}

func (r reply) at(pointer string) string {
	v, _ := jsontree.Find(r.envelope, pointer)
	return jsontree.Text(v)
}

func (r reply) list(pointer string) jsontree.Array {
	v, _ := jsontree.Find(r.envelope, pointer)
	list, _ := v.(jsontree.Array)
	return list
}

func params(tool, args string) *sdk.CallToolParams {
	var object jsontree.Object
	if err := object.UnmarshalJSON([]byte(args)); err != nil {
		panic(err)
	}
	return &sdk.CallToolParams{Name: tool, Arguments: object}
}

// call calls a tool with arguments written as JSON, and expects this status.
func (a agent) call(tool, args string, status types.Code) reply {
	a.t.Helper()
	return a.send(params(tool, args), status)
}

// send also checks what holds for every result.
func (a agent) send(call *sdk.CallToolParams, status types.Code) reply {
	a.t.Helper()
	result, err := a.CallTool(a.t.Context(), call)
	if err != nil || len(result.Content) == 0 {
		a.t.Fatalf("%s: %v, %+v", call.Name, err, result)
	}
	r := reply{CallToolResult: result, text: result.Content[0].(*sdk.TextContent).Text}
	note, body, _ := strings.Cut(r.text, "\n")
	r.envelope, err = jsontree.Parse([]byte(body))
	structured, _ := result.StructuredContent.(map[string]any)
	switch {
	case err != nil, note != runtime.Note, r.at("/untrusted") != "true", structured["status"] != r.at("/status"), len(r.text) > 24_000:
		a.t.Fatalf("%s: a malformed result of %d bytes (%v): %.500s", call.Name, len(r.text), err, r.text)
	case r.at("/status") != string(status):
		a.t.Fatalf("%s: want %s, got %.2000s", call.Name, status, body)
	case result.IsError != (r.at("/message") != ""), result.IsError && r.at("/remedy") == "":
		a.t.Fatalf("%s: isError is %v for %s", call.Name, result.IsError, body)
	}
	return r
}

// A human answers forms, and remembers what they were shown.
type human struct {
	action string
	tick   any // the value of the form's box; nil leaves it out
	shown  []string
}

func agreeing() *human { return &human{action: "accept", tick: true} }

func (p *human) client() *sdk.ClientOptions {
	return &sdk.ClientOptions{ElicitationHandler: func(_ context.Context, req *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
		p.shown = append(p.shown, req.Params.Message)
		result := &sdk.ElicitResult{Action: p.action}
		if p.tick != nil {
			field := req.Params.RequestedSchema.(map[string]any)["required"].([]any)[0].(string)
			result.Content = map[string]any{field: p.tick}
		}
		return result, nil
	}}
}

func await[T any](t testing.TB, what string, c <-chan T) T {
	t.Helper()
	select {
	case v := <-c:
		return v
	case <-time.After(30 * time.Second):
		t.Fatalf("still waiting for %s", what)
		panic("unreachable")
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func holds(t testing.TB, s string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(s, part) {
			t.Errorf("%q is missing from %.2000s", part, s)
		}
	}
}
