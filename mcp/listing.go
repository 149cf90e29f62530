package mcp

import (
	"context"
	"crypto/sha256"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/itda-go/itda/kb"
	"github.com/itda-go/itda/mcp/internal/search"
	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/setup/health"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

const (
	maxDirect    = 30 // actions
	maxToolName  = 50
	pollInterval = time.Second
)

// A listing is the tools on offer, which follow the definitions on disk.
type listing struct {
	mu     sync.Mutex
	stamp  string // of the files that it was made from
	tools  []*sdk.Tool
	direct bool
	index  func() *search.Index
	// A name, once given, never passes to another action while the server runs.
	actionOf map[string]string
	toolOf   map[string]string
}

// watch notices a site that is added, changed or removed elsewhere.
func (s *server) watch(ctx context.Context) {
	for tick := time.Tick(pollInterval); ; {
		select {
		case <-tick:
			s.relist()
		case <-ctx.Done():
			return
		}
	}
}

// relist brings the listing up to date, and tells the client if it differs.
func (s *server) relist() {
	l := &s.listing
	l.mu.Lock()
	defer l.mu.Unlock()
	stamp := s.Sites().Stamp(s.Site)
	if stamp == l.stamp {
		return
	}
	l.stamp, l.index = stamp, sync.OnceValue(s.buildIndex)
	ctx := context.Background() // the listing outlives the call that happens to make it
	l.direct = s.Mode == Direct || s.Mode == "" && s.Sites().CountActions(ctx, s.Site) <= maxDirect
	var tools []*sdk.Tool
	for _, t := range s.fixed {
		if !t.catalog || !l.direct {
			tools = append(tools, &t.Tool)
		}
	}
	if l.direct {
		known := explained{}
		for site, op := range s.actions {
			t := describe(site, op, known)
			t.Name = l.name(t.Title)
			tools = append(tools, &t)
		}
	}
	if !reflect.DeepEqual(tools, l.tools) {
		l.tools = tools
		s.announce()
	}
}

// actions yields all that this server serves. itda_sites says why a site has none.
func (s *server) actions(yield func(*spec.Spec, *spec.Operation) bool) {
	sites, _ := s.Sites().Select(s.Site)
	for _, site := range sites {
		for i := 0; site.Err == nil && i < len(site.Spec.Operations); i++ {
			if !yield(site.Spec, &site.Spec.Operations[i]) {
				return
			}
		}
	}
}

func (s *server) buildIndex() *search.Index {
	var actions []search.Action
	needs := map[*spec.Spec]map[string][]kb.Need{}
	for site, op := range s.actions {
		if _, known := needs[site]; !known {
			// Without them a search still finds the actions themselves.
			needs[site], _ = s.Health().Needs(context.Background(), site)
		}
		actions = append(actions, search.Action{
			Site: &site.Site, Op: op, Effect: policy.EffectOf(op), Needs: needs[site][op.Name], Returns: health.Returns(site, op),
		})
	}
	return search.New(actions)
}

// name returns the tool name of the action with this full name. Several clients
// refuse a whole list over one name that is long or has a dot.
func (l *listing) name(action string) string {
	if name, ok := l.toolOf[action]; ok {
		return name
	}
	name := strings.NewReplacer(".", "_", "-", "_").Replace(action)
	if _, taken := l.actionOf[name]; taken || len(name) > maxToolName {
		sum := sha256.Sum256([]byte(action))
		suffix := fmt.Sprintf("_%x", sum[:4])
		name = name[:min(len(name), maxToolName-len(suffix))] + suffix
	}
	l.actionOf[name], l.toolOf[action] = action, name
	return name
}

func (l *listing) lookUp(tool string) (action string, ok bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	action, ok = l.actionOf[tool]
	return action, ok
}

// current returns the listing, up to date and locked.
func (s *server) current() *listing {
	s.relist()
	s.listing.mu.Lock()
	return &s.listing
}

func (s *server) tools() []*sdk.Tool {
	l := s.current()
	defer l.mu.Unlock()
	return l.tools
}

func (s *server) index() *search.Index {
	l := s.current()
	build := l.index
	l.mu.Unlock()
	return build()
}

// toolOf names an action's own tool, or returns "" if it has none. It may be
// asked about a site that was installed a moment ago.
func (s *server) toolOf(site, action string) string {
	l := s.current()
	defer l.mu.Unlock()
	if !l.direct {
		return ""
	}
	return l.toolOf[site+"."+action]
}

// find returns the tool with this name or title.
func (s *server) find(name string) (*tool, error) {
	if i := slices.IndexFunc(s.fixed, func(t *tool) bool { return t.Name == name }); i >= 0 {
		return s.fixed[i], nil
	}
	if strings.Contains(name, ".") {
		return actionTool(name), nil
	}
	if action, ok := s.listing.lookUp(name); ok { // the call itself sees if it has gone since
		return actionTool(action), nil
	}
	l := s.current()
	defer l.mu.Unlock()
	if action, ok := l.actionOf[name]; ok {
		return actionTool(action), nil
	}
	names := make([]string, len(l.tools))
	for i, t := range l.tools {
		names[i] = t.Name
	}
	return nil, fmt.Errorf("unknown tool %q%s", text.Line(name, 80), text.DidYouMean(name, names))
}
