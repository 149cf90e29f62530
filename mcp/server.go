// Package mcp hands itda to an agent over the Model Context Protocol.
//
// [Serve] lists each installed action as a tool, or a searchable catalog when
// there are many, beside seven tools that look after sites. It only translates:
// the work is done by packages runtime and setup, as for the command line.
//
// No tool approves a change, takes a password or allows a private host. What
// needs a person's yes is asked in a form that the client shows to them, or waits
// for them in `itda approve`.
//
// Package clients adds this server to an app's configuration.
package mcp

import (
	"context"
	_ "embed"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/itda-go/itda/mcp/internal/schema"
	"github.com/itda-go/itda/mcp/internal/stdio"
	"github.com/itda-go/itda/setup"
	"github.com/itda-go/itda/setup/prepare"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/text"
)

// The values of [Options.Mode].
const (
	Direct  = "direct"  // a tool for each action
	Catalog = "catalog" // itda_search, itda_describe and itda_call
)

// Options say what a server offers.
type Options struct {
	Mode string // if empty, Direct for up to 30 actions and Catalog for more
	Site string // the only site that the agent may reach, if not empty
	// ApproveInClient asks about a change in a form, where the client shows
	// forms. Otherwise the person answers with `itda approve`.
	ApproveInClient bool
	// Page, if set, is shown when something waits for the person, and takes their sign-ins.
	Page Page
}

//go:embed instructions.txt
var instructions string

type server struct {
	*setup.Manager
	Options
	protocol     *sdk.Server
	preparations *prepare.Sessions
	fixed        []*tool
	listing      listing
	resources    resources
	forms        sync.Map // the open ones, by their state
	unfinished   sync.Map // by [call.sameCall]

	serving context.Context // ends with the server, and so ends its jobs
	jobs    sync.WaitGroup
}

// Serve answers one client until in ends or ctx is done. It writes nothing but
// protocol to out, and returns only once a change that has left is recorded.
func Serve(ctx context.Context, m *setup.Manager, options Options, in io.Reader, out io.Writer) error {
	s := &server{Manager: m, Options: options}
	if err := s.open(); err != nil {
		return err
	}
	stopRecordingLater := m.RecordLater()
	defer stopRecordingLater()
	ctx, stop := context.WithCancel(ctx)
	s.serving = ctx
	defer s.jobs.Wait()
	defer stop()
	s.jobs.Go(func() { s.watch(ctx) })
	if err := s.protocol.Run(context.WithoutCancel(ctx), stdio.New(ctx, in, out)); err != nil {
		return types.Errorf(types.RequestFailed, "the connection to the MCP client broke: %w", err).
			Fix("restart the client")
	}
	return nil
}

func (s *server) open() error {
	if s.Mode != "" && s.Mode != Direct && s.Mode != Catalog {
		return types.Errorf(types.BadRequest, "there is no mode %q", text.Line(s.Mode, 80)).
			Fix("use %s or %s, or leave the choice to itda", Direct, Catalog)
	}
	if err := s.Sites().Require(s.Site); s.Site != "" && err != nil {
		return err
	}
	s.protocol = sdk.NewServer(&sdk.Implementation{Name: "itda", Version: types.Version}, &sdk.ServerOptions{
		Instructions: instructions,
		// The tools name the person's sites, so no cache may share them.
		SetCacheable: func(_ context.Context, _ sdk.Request, c *sdk.Cacheable) { c.CacheScope = "private" },
		Capabilities: &sdk.ServerCapabilities{
			Tools:     &sdk.ToolCapabilities{ListChanged: true},
			Resources: &sdk.ResourceCapabilities{},
		},
	})
	s.protocol.AddReceivingMiddleware(s.route)
	s.listing.actionOf, s.listing.toolOf = map[string]string{}, map[string]string{}
	s.preparations = s.Preparations()
	s.fixed = append(catalogTools(), s.siteTools()...)
	s.relist()
	return nil
}

// The SDK calls only what it lists, but an action also answers to its title and
// itda_call works in both modes. So the SDK is given this one tool, and route
// stands the real ones in for it.
const dispatcher = "itda"

// announce tells the client that the tools have changed.
func (s *server) announce() {
	s.protocol.AddTool(&sdk.Tool{Name: dispatcher, InputSchema: schema.Of(nil)},
		func(ctx context.Context, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			return ctx.Value(callKey{}).(*call).run(ctx, req), nil
		})
}

type callKey struct{}

func (s *server) route(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
		if req, ok := req.(*sdk.CallToolRequest); ok {
			return s.dispatch(ctx, req, func(ctx context.Context) (sdk.Result, error) { return next(ctx, method, req) })
		}
		result, err := next(ctx, method, req)
		if list, ok := result.(*sdk.ListToolsResult); ok && err == nil {
			list.Tools = s.tools()
		}
		return result, err
	}
}

func (s *server) dispatch(
	ctx context.Context, req *sdk.CallToolRequest, next func(context.Context) (sdk.Result, error),
) (sdk.Result, error) {
	t, err := s.find(req.Params.Name)
	if err != nil {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: err.Error()}
	}
	c := &call{server: s, tool: t, progress: follow(ctx, req), began: s.Now()}
	defer c.stop()
	req.Params.Name = dispatcher
	result, err := next(context.WithValue(ctx, callKey{}, c))
	// The SDK puts a form to an older client itself, and fails on an empty or bad answer.
	if err != nil && c.state != "" && ctx.Err() == nil {
		req.Params.RequestState, req.Params.InputResponses = c.state, nil
		return c.run(ctx, req), nil
	}
	return result, err
}

// confine returns the site that a tool is to work on, or "" for all of them.
func (s *server) confine(site string) (string, error) {
	if s.Site == "" {
		return site, nil
	}
	if site != "" && site != s.Site {
		return "", s.confined(fmt.Sprintf("reach %q", text.Line(site, 80)))
	}
	return s.Site, nil
}

func (s *server) confined(wish string) error {
	return types.Errorf(types.BadRequest, "this server is confined to the site %s, so it cannot %s", s.Site, wish).
		Fix("ask the person to do that in a terminal, or to start `itda mcp` without --site")
}
