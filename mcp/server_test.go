package mcp_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/itda-go/itda/mcp"
	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/types"
)

const handshake = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
`

func callLine(id int, tool, args string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`+"\n", id, tool, args)
}

func TestInstructionsAreShort(t *testing.T) {
	said := newRig(t).connect(mcp.Options{}, nil).InitializeResult().Instructions
	if holds(t, said, "untrusted", "approval_required", "meta.next"); len(said) >= 2000 {
		t.Errorf("the instructions are %d characters", len(said))
	}
}

func TestBadOptions(t *testing.T) {
	r := newRig(t)
	for options, want := range map[mcp.Options]types.Code{{Mode: "all"}: types.BadRequest, {Site: "absent"}: types.NotFound} {
		equal(t, fmt.Sprint(options), types.CodeOf(mcp.Serve(t.Context(), r.Manager, options, nil, nil)), want)
	}
}

func TestStrayLinesAndAnEarlyEndLoseNoAnswer(t *testing.T) {
	r := newRig(t)
	r.addSandbox()
	in := "\ufeff" + strings.ReplaceAll(handshake, "\n", " \r\n") + "hello\n\n{\"id\":\n42\n" + strings.Repeat("x", 17<<20) + "\n" +
		callLine(1, "sandbox_get_notice", `[3]`) + strings.TrimSpace(callLine(2, "sandbox_get_notice", `{"id":3}`))
	var out strings.Builder
	r.must(mcp.Serve(t.Context(), r.Manager, mcp.Options{}, strings.NewReader(in), &out))
	refused, answers := 0, map[string]string{}
	for line := range strings.Lines(out.String()) {
		var response struct {
			JSONRPC    string
			ID, Result json.RawMessage
			Error      *jsonrpc.Error
		}
		if err := json.Unmarshal([]byte(line), &response); err != nil || response.JSONRPC != "2.0" {
			t.Fatalf("not protocol: %s", line)
		}
		if answers[string(response.ID)] = string(response.Result); response.Error != nil {
			refused++
		}
	}
	equal(t, "lines refused", refused, 4)
	holds(t, answers["1"], `"status":"bad_request"`)
	holds(t, answers["2"], `"status":"ok"`)
}

func TestPanicEndsOneCall(t *testing.T) {
	r := newRig(t)
	r.addSandbox()
	r.onLookup = sync.OnceFunc(func() { panic("the key is hunter2") })
	a := r.connect(mcp.Options{}, nil)
	if got := a.call("sandbox_list_notices", `{}`, types.Internal); strings.Contains(got.text, "hunter2") {
		t.Errorf("the panic's words are in %s", got.text)
	}
	a.call("itda_sites", `{}`, types.OK)
}

func TestCancelledReadHangsUp(t *testing.T) {
	r := newRig(t)
	site := r.addStall("slow", slowRead)
	a := r.connect(mcp.Options{}, nil)
	ctx, cancel := context.WithCancel(t.Context())
	go func() { <-site.arrived; cancel() }()
	if _, err := a.CallTool(ctx, params("slow_get_slow", `{}`)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	await(t, "the site to be hung up on", site.dropped)
}

// A stall holds each request until it is released, or hung up on.
type stall struct{ arrived, dropped, release chan string }

const slowRead = "- {name: get-slow, path: /slow, effect: read}"

func (r *rig) addStall(name, operations string) stall {
	s := stall{make(chan string, 10), make(chan string, 10), make(chan string)}
	r.addSite(name, operations, s.ServeHTTP)
	return s
}

func (s stall) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	s.arrived <- req.Method
	select {
	case <-s.release:
		fmt.Fprint(w, "{}")
	case <-req.Context().Done():
		s.dropped <- req.Method
	}
}

func (r *rig) approved(action string) (args string) {
	_, err := r.Runtime().Call(r.t.Context(), runtime.Request{Action: action})
	a, err := r.Runtime().Decide(r.t.Context(), types.AsError(err).Approval, true)
	r.must(err)
	return `{"approval":"` + a.ID + `"}`
}

func TestChangeInFlightOutlivesItsClient(t *testing.T) {
	for _, leave := range []string{"the input closes", "the process is told to stop"} {
		t.Run(leave, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			site, witness := r.addStall("slow", "- {name: create, method: POST, path: /slow}"), r.addStall("other", slowRead)
			serverIn, in := io.Pipe()
			defer in.Close()
			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			ended := make(chan error)
			go func() { ended <- mcp.Serve(ctx, r.Manager, mcp.Options{}, serverIn, io.Discard) }()
			fmt.Fprint(in, handshake+callLine(1, "slow_create", r.approved("slow.create"))+callLine(2, "other_get_slow", `{}`))
			await(t, "the change", site.arrived)
			await(t, "the read", witness.arrived)
			if leave == "the input closes" {
				in.Close()
			} else {
				stop()
			}
			await(t, "the read to be called off", witness.dropped)
			close(site.release)
			r.must(await(t, "the server to end", ended))
			last, err := r.Runtime().AuditLog().Last(t.Context(), "slow", 1)
			r.must(err)
			equal(t, "recorded", string(last[0].Kind)+" "+last[0].Outcome, "call ok")
			equal(t, "sent again", len(site.arrived), 0)
		})
	}
}

func TestChangeThatHasNotLeftIsCalledOff(t *testing.T) {
	r := newRig(t)
	site := r.addStall("slow", `- {name: create, method: POST, path: /slow, preflight: [{name: form, path: /form, extract: {all: body}}]}`)
	a, args := r.connect(mcp.Options{}, nil), r.approved("slow.create")
	ctx, cancel := context.WithCancel(t.Context())
	go func() { <-site.arrived; cancel() }()
	_, _ = a.CallTool(ctx, params("slow_create", args))
	equal(t, "hung up on", await(t, "the preflight to be called off", site.dropped), "GET")
	close(site.release)
	a.call("slow_create", args, types.OK) // the approval was not spent
}

func BenchmarkWarmRead(b *testing.B) {
	r := newRig(b)
	r.addSandbox()
	b.Run("runtime", func(b *testing.B) {
		for b.Loop() {
			_, err := r.Runtime().Call(b.Context(), runtime.Request{Action: "sandbox.list-notices"})
			r.must(err)
		}
	})
	b.Run("mcp", func(b *testing.B) {
		in, out, _ := r.start(mcp.Options{})
		answers := json.NewDecoder(out)
		var answer json.RawMessage
		fmt.Fprint(in, handshake)
		r.must(answers.Decode(&answer))
		for id := 1; b.Loop(); id++ {
			fmt.Fprint(in, callLine(id, "sandbox_list_notices", `{}`))
			r.must(answers.Decode(&answer))
		}
		holds(b, string(answer), `"status":"ok"`)
	})
}
