package contain

import (
	"bytes"
	"encoding/base64"
	"io"
	"maps"
	"mime"
	"net/http"
	"net/url"
	"slices"

	"github.com/go-rod/rod/lib/proto"

	"github.com/itda-go/itda/browser/internal/chrome"
	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/types/address"
)

// maxHops bounds how often scripts may reload or move the page: a challenge that
// is never passed would do so without end.
const maxHops = 5

// maxElsewhere bounds the answers of other sites that are in memory at once.
const maxElsewhere = 16

const emptyPage = `<!doctype html><link rel="icon" href="data:,">`

// judge returns what to do with a paused request or answer.
func (r *read) judge(p *proto.FetchRequestPaused) proto.Request {
	u, err := address.Parse(p.Request.URL)
	if err != nil {
		return refusal(p)
	}
	inTab := p.FrameID == r.tab.frame
	isPage := inTab && p.ResourceType == proto.NetworkResourceTypeDocument
	isTop := isPage && r.render || inTab && !r.render && isCall(p.ResourceType)
	answered := p.ResponseStatusCode != nil || p.ResponseErrorReason != ""
	switch {
	case isPage && p.NetworkID == "": // a download, which is no navigation of the tab
		return refusal(p)
	case isTop && answered:
		return r.topAnswer(p, u)
	case isTop && r.render && (!r.isUnhindered(p, u) || r.watch.mayMakeRecord(u)):
		r.holdBack(p)
		return refusal(p)
	case isTop:
		return r.topRequest(p, u)
	case answered:
		if p.ResponseStatusCode != nil {
			r.observe(u, *p.ResponseStatusCode, chrome.AnswerHeader(p))
			r.noteCall(p)
		}
		return proto.FetchContinueRequest{RequestID: p.RequestID}
	case isPage:
		return fulfilment(p, &net.Response{Status: http.StatusOK, Header: http.Header{"Content-Type": {"text/html"}}, Body: []byte(emptyPage)})
	case !r.letsOut(p, u) || r.admit(u) != nil:
		return refusal(p)
	case address.SameSite(u, r.url):
		return r.pass(p, u, nil)
	}
	return r.fetchElsewhere(p, u)
}

// refusal aborts, which unlike other reasons leaves a page that was about to
// navigate where it is.
func refusal(p *proto.FetchRequestPaused) proto.Request {
	return proto.FetchFailRequest{RequestID: p.RequestID, ErrorReason: proto.NetworkErrorReasonAborted}
}

func isRead(p *proto.FetchRequestPaused) bool {
	req, whole := requestOf(p)
	return whole && policy.MayOpen(policy.Target{Request: req}).Allowed
}

// requestOf returns p for policy to judge. whole is false if a part of its body is unknown.
func requestOf(p *proto.FetchRequestPaused) (req policy.Request, whole bool) {
	req = policy.Request{Method: p.Request.Method, URL: p.Request.URL, Header: chrome.Header(p.Request.Headers)}
	req.Body, whole = chrome.PostData(p.Request)
	return req, whole
}

func (r *read) admit(u *url.URL) error {
	route, err := r.rules.Admit(u)
	if err == nil {
		r.network.open(u, route)
	}
	return err
}

func (r *read) observe(u *url.URL, status int, header http.Header) {
	if status >= http.StatusBadRequest {
		r.rules.Observe(u, status, header)
	}
}

// topRequest judges the read itself, and where its scripts send the page.
func (r *read) topRequest(p *proto.FetchRequestPaused, u *url.URL) proto.Request {
	r.mu.Lock()
	defer r.mu.Unlock()
	own := r.hops == 0 || r.isOwn(u) && p.Request.Method == r.req.Method // the caller has found this one to be a read
	isGet := p.Request.Method == http.MethodGet
	isLetOut := own || isGet && (r.leaves(u) || isRead(p)) || !isGet && r.takesPassword(p, u)
	switch {
	case !isLetOut:
		return refusal(p)
	case !own && r.leaves(u):
		r.end(r.redirect(u), nil)
		return refusal(p)
	case r.hops >= maxHops && r.document != nil:
		r.end(r.document, nil)
		return refusal(p)
	}
	if err := r.admit(u); err != nil {
		r.end(nil, err)
		return refusal(p)
	}
	r.hops++
	r.document = nil
	if !own {
		return r.pass(p, u, nil)
	}
	sent := r.pass(p, u, r.req.Header)
	sent.PostData = r.req.Body
	return sent
}

// pass lets the browser send a request to the site itself.
func (r *read) pass(p *proto.FetchRequestPaused, u *url.URL, extra http.Header) proto.FetchContinueRequest {
	header := chrome.Header(p.Request.Headers)
	maps.Copy(header, extra)
	if from, err := url.Parse(header.Get("Origin")); header.Get("Origin") == "" || err == nil && address.SameSite(from, r.url) {
		r.req.Credential.Apply(u, header) // not for another site's frame or script
	}
	if address.SameOrigin(u, r.url) {
		if language := r.req.Header.Get("Accept-Language"); language != "" {
			header.Set("Accept-Language", language)
		}
		// Scripts may come from the warm session's cache, but data is asked for again.
		if header.Get("Cache-Control") == "" && (isCall(p.ResourceType) || p.ResourceType == proto.NetworkResourceTypeDocument) {
			header.Set("Cache-Control", "max-age=0")
		}
	}
	return proto.FetchContinueRequest{RequestID: p.RequestID, Headers: entries(header)}
}

// topAnswer takes the read's answer, and lets the browser have it only if it is
// a page to draw.
func (r *read) topAnswer(p *proto.FetchRequestPaused, u *url.URL) proto.Request {
	if p.ResponseStatusCode == nil {
		r.end(nil, r.failure(string(p.ResponseErrorReason)))
		return refusal(p)
	}
	answer := &net.Response{Status: *p.ResponseStatusCode, Header: chrome.AnswerHeader(p), URL: r.shown(u)}
	answer.Header.Del("Content-Encoding")
	answer.Header.Del("Content-Length")
	var err error
	if answer.Status/100 != 3 {
		answer.Body, err = r.body(p)
	}
	if err == nil && answer.Location() != nil && r.req.SignsIn { // this browser holds the sign-in so far
		return proto.FetchContinueRequest{RequestID: p.RequestID}
	}
	if err != nil || !r.render || !isDrawn(answer) {
		r.end(answer, err)
		return refusal(p)
	}
	if r.watch != nil {
		r.watch.add(r.entryOf(p), answer.Body)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.document = answer
	return fulfilment(p, answer)
}

func isDrawn(answer *net.Response) bool {
	kind, _, _ := mime.ParseMediaType(answer.Header.Get("Content-Type"))
	disposition, _, _ := mime.ParseMediaType(answer.Header.Get("Content-Disposition"))
	return len(answer.Body) > 0 && disposition != "attachment" && (kind == "text/html" || kind == "application/xhtml+xml")
}

func (r *read) body(p *proto.FetchRequestPaused) ([]byte, error) {
	all := r.page.Session("")
	stream, err := proto.FetchTakeResponseBodyAsStream{RequestID: p.RequestID}.Call(all)
	if err != nil {
		return nil, r.failure("the answer broke off")
	}
	defer all.Send(proto.IOClose{Handle: stream.Stream})
	var body []byte
	for len(body) <= MaxAnswer {
		part, err := proto.IORead{Handle: stream.Stream, Size: new(1 << 20)}.Call(all)
		if err != nil {
			return nil, r.failure("the answer broke off")
		}
		if part.Base64Encoded {
			body, _ = base64.StdEncoding.AppendDecode(body, []byte(part.Data))
		} else {
			body = append(body, part.Data...)
		}
		if part.EOF && len(body) <= MaxAnswer {
			return body, nil
		}
	}
	return nil, r.tooLarge()
}

// fetchElsewhere answers a request to another site from here, one redirect at a
// time. Were the browser to send it, it would put back the headers taken out.
func (r *read) fetchElsewhere(p *proto.FetchRequestPaused, u *url.URL) proto.Request {
	r.elsewhere <- struct{}{}
	defer func() { <-r.elsewhere }()
	body, _ := chrome.PostData(p.Request)
	req, err := http.NewRequestWithContext(r.ctx, p.Request.Method, u.String(), bytes.NewReader(body))
	if err != nil {
		return refusal(p)
	}
	req.Header = chrome.Header(p.Request.Headers)
	for _, name := range []string{"Cookie", "Authorization", "Referer", "Ping-From", "Accept-Encoding"} {
		req.Header.Del(name)
	}
	if r.req.Credential != nil {
		req.Header.Del(r.req.Credential.Header)
	}
	resp, err := r.network.RoundTrip(req)
	if err != nil {
		return refusal(p)
	}
	defer func() { _ = resp.Body.Close() }()
	r.observe(u, resp.StatusCode, resp.Header)
	if body, err = io.ReadAll(io.LimitReader(resp.Body, MaxAnswer+1)); err != nil || len(body) > MaxAnswer {
		return refusal(p)
	}
	resp.Header.Del("Set-Cookie") // cookies ignore ports, so it could replace the site's own
	return fulfilment(p, &net.Response{Status: resp.StatusCode, Header: resp.Header, Body: body})
}

func fulfilment(p *proto.FetchRequestPaused, answer *net.Response) proto.Request {
	return proto.FetchFulfillRequest{
		RequestID: p.RequestID, ResponseCode: answer.Status, ResponsePhrase: "-", // it has no phrase for an unusual status
		ResponseHeaders: entries(answer.Header), Body: append([]byte{}, answer.Body...),
	}
}

func entries(header http.Header) (list []*proto.FetchHeaderEntry) {
	for _, name := range slices.Sorted(maps.Keys(header)) {
		for _, value := range header[name] {
			list = append(list, &proto.FetchHeaderEntry{Name: name, Value: value})
		}
	}
	return list
}
