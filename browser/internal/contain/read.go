package contain

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync"

	"github.com/go-rod/rod/lib/proto"

	"github.com/itda-go/itda/browser/internal/chrome"
	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/remedy"
)

// MaxAnswer is the size of the largest answer, and of the largest page once drawn.
const MaxAnswer = 16 << 20

// ErrBroken means that the session's browser has died or hangs.
var ErrBroken error = &types.Error{
	Code: types.RequestFailed, Message: "the hidden browser stopped working",
	Remedy: "try again; to see which browser is used, " + remedy.Run("doctor").String(),
}

// A read is one request's stay in the browser.
type read struct {
	ctx       context.Context
	req       *net.Request
	url       *url.URL // req's, with a session that rides in the query
	render    bool
	watch     *watch // nil unless the page's calls are recorded
	rules     net.PageRules
	tab       tab
	page      chrome.Target
	network   *network
	activity  activity
	traffic   sync.WaitGroup // the proxy's open connections
	elsewhere chan struct{}  // a place for each request that is open to another site
	ended     chan ending    // an answer or failure that needs no drawing

	mu       sync.Mutex
	hops     int           // top-level requests so far
	document *net.Response // the last one's answer, as it was sent
}

type ending struct {
	answer *net.Response
	err    error
}

// Read sends req as a [net.Recoverer] does. The answer's Cookies are all that
// the browser holds for the site. Once it returns, nothing more gets out.
func (s *Session) Read(ctx context.Context, way net.Way, req *net.Request, rules net.PageRules) (*net.Response, error) {
	select {
	case err := <-s.cleared:
		if err != nil {
			s.cleared <- err
			return nil, ErrBroken
		}
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	defer func() { go func() { s.cleared <- s.clear() }() }()

	all := s.process.Browser(ctx)
	chrome.SetCookies(all, req.Cookies, req.URL)
	answer, err := s.run(ctx, way, req, rules)
	if err == nil {
		answer.Cookies, err = chrome.Cookies(all, req.URL)
	}
	if _, explained := errors.AsType[*types.Error](err); err != nil && (!explained || s.Ended()) && ctx.Err() == nil {
		return nil, ErrBroken
	}
	return answer, err
}

func (s *Session) run(ctx context.Context, way net.Way, req *net.Request, rules net.PageRules) (*net.Response, error) {
	ctx, stop := context.WithCancel(ctx)
	r := &read{
		ctx: ctx, req: req, url: req.Credential.Apply(req.URL, http.Header{}), render: way != net.ByFetch, rules: rules,
		tab: s.tab, page: s.process.Browser(ctx).Session(s.tab.session), ended: make(chan ending, 1),
		elsewhere: make(chan struct{}, maxElsewhere),
		network:   &network{tls: s.tls, origins: map[string]*path{}},
		activity:  activity{pending: map[proto.NetworkRequestID]*proto.NetworkRequestWillBeSent{}},
	}
	if way == net.ByWatch {
		r.watch = &watch{}
		r.restoreStorage()
	}
	s.current.Store(r)
	defer func() {
		s.current.Store(nil)
		r.mu.Lock() // so that no connection enters while they are counted
		stop()
		r.mu.Unlock()
		r.traffic.Wait()
		r.network.close()
	}()

	if r.render {
		r.page.Send(proto.PageNavigate{URL: r.url.String()})
	}
	switch way {
	case net.ByWatch:
		go r.takeSteps()
	case net.ByRender:
		go r.draw()
	default:
		go r.fetch()
	}
	select {
	case end := <-r.ended:
		return end.answer, end.err
	case <-s.process.Done():
		return nil, ErrBroken
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// end finishes the read, unless something else has.
func (r *read) end(answer *net.Response, err error) {
	select {
	case r.ended <- ending{answer, err}:
	default:
	}
}

// fetch asks from an empty page of the site's origin. Interception supplies that
// page, completes the request and takes its answer.
func (r *read) fetch() {
	_, err := proto.PageNavigate{URL: address.Origin(r.url) + "/"}.Call(r.page)
	if err == nil {
		_, err = r.evaluate(fmt.Sprintf(`fetch(%s, {method: %s}).then(() => "", () => "")`, literal(r.url.String()), literal(r.req.Method)))
	}
	if err == nil {
		err = r.failure("it would not send the request")
	}
	r.end(nil, err)
}

func (r *read) failure(why string) error {
	return types.Errorf(types.RequestFailed, "the browser could not read from %s: %s", r.url.Host, why).Fix("try again later")
}

func (r *read) tooLarge() error {
	return types.Errorf(types.TooLarge, "the answer from %s is larger than %d MiB", r.url.Host, MaxAnswer>>20).Fix("ask for less at a time")
}
