package worker_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/itda-go/itda/browser/browsertest"
)

func TestWatchRecordsASignedInPagesReadsAndLetsNoChangeOut(t *testing.T) {
	r, s := newRig(t, browsertest.Installed(t)), newSite(t, "http://shop.test")
	s.serve("/{$}", "text/html", page(`fetch("/api/seen", {method: "POST"}); fetch("/api/7/delete");
		fetch("/api/tasks", {headers: {"X-CSRF-Token": "t"}})`))
	s.serve("/api/", "application/json", `[{"id":7}]`)
	resp, err := r.Watch(t.Context(), signedIn(get(s.origin+"/"), "mina"))
	if err != nil {
		t.Fatal(err)
	}
	var recorded []string
	for _, call := range resp.Calls[1:] {
		header := call.Request.Header
		recorded = append(recorded, must(url.Parse(call.Request.URL)).Path, header.Get("X-Csrf-Token"),
			header.Get("Cookie"), header.Get("X-Key"), string(call.Response.Body.Data))
	}
	if got := strings.Join(recorded, "|"); got != `/api/tasks|t|sid=sid-of-mina||[{"id":7}]` {
		t.Errorf("recorded %s", got)
	}
	if sent := s.received("/api/"); len(sent) != 1 || sent[0].Header.Get("X-Key") != "key-of-mina" {
		t.Errorf("the site received %v", sent)
	}
}

func TestWatchScrollsOnceAndReturnsThePageAsDrawn(t *testing.T) {
	r, s := newRig(t, browsertest.Installed(t)), newSite(t, "http://shop.test")
	s.serve("/{$}", "text/html", page(`document.documentElement.style.height = "20000px";
		onscroll = () => fetch("/api/more").then(r => r.json()).then(more => document.title = more.title)`))
	s.serve("/api/", "application/json", `{"title":"The second page"}`)
	resp, err := r.Watch(t.Context(), get(s.origin+"/"))
	if err != nil {
		t.Fatal(err)
	}
	if len(resp.Calls) != 2 || !strings.Contains(string(resp.Body), "<title>The second page") {
		t.Errorf("%d calls drew %s", len(resp.Calls), resp.Body)
	}
}
