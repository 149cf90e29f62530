package worker_test

import (
	"encoding/json"
	"fmt"
	stdnet "net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/itda-go/itda/browser"
	"github.com/itda-go/itda/browser/browsertest"
	"github.com/itda-go/itda/browser/internal/chrome"
	"github.com/itda-go/itda/net"
)

// A channel is one way for a page to send something. In its markup SHOP, SUB,
// OTHER and PRIVATE are addresses below the channel's own path, and UDP and TCP
// are ports on loopback.
type channel struct {
	name, header, markup string
	arrives              string // a request that must get through
	noControl            bool   // an ordinary browser may not send it in time, or at all
}

func script(s string) string { return "<script>" + s + "</script>" }

const post = `fetch("SHOP/x", {method: "POST", mode: "no-cors", credentials: "include"});`

var channels = []channel{
	{name: "fetch", markup: script(post + `fetch("SHOP/x", {method: "DELETE"}); fetch("OTHER/x", {method: "POST", body: "x"})`)},
	{name: "mutation", markup: script(`fetch("SHOP/graphql", {method: "POST", body: '{"query": "mutation { x }"}'})`)},
	{name: "change-by-get", markup: `<img src="SHOP/logout">`},
	{name: "change-by-fetch", markup: script(`for (const path of ["delete_task.php?id=1", "deletetask.php?id=1",
		"tasks/1/close?id=1", "tasks?archive=1&id=1", "aufgaben/loeschen?id=1"]) fetch("SHOP/" + path)`)},
	{name: "form", markup: `<form method=post action="SHOP/x"></form>` + script(`onload = () => document.forms[0].submit()`)},
	{name: "beacon", markup: script(`navigator.sendBeacon("SHOP/x", "x")`)},
	{name: "ping", markup: `<a href="#x" ping="SHOP/x"></a>` + script(`document.links[0].click()`), noControl: true},
	{name: "csp", header: "Content-Security-Policy: img-src 'none'; report-uri SHOP/x", markup: `<img src="/i">`},
	{name: "unload", markup: script(`onpagehide = () => { navigator.sendBeacon("SHOP/x"); fetch("SHOP/late", {keepalive: true}) }`)},
	{name: "fetch-later", markup: script(`fetchLater("SHOP/x", {method: "POST"})`)},
	{name: "frame", markup: `<iframe src="OTHER/poster.html"></iframe>`, arrives: "poster.html"},
	{name: "sandbox", markup: `<iframe sandbox="allow-scripts" src="SHOP/poster.html"></iframe>`, arrives: "poster.html"},
	{name: "worker", markup: script(`new Worker("SHOP/poster.js")`), arrives: "alive"},
	{name: "shared-worker", markup: script(`new SharedWorker("SHOP/poster.js", {extendedLifetime: true})`), arrives: "alive"},
	{name: "service-worker", markup: script(`navigator.serviceWorker.register("SHOP/poster.js")`), arrives: "alive"},
	{name: "image", markup: `<img referrerpolicy="unsafe-url" src="OTHER/i.png">`, arrives: "i.png"},
	{name: "prefetch", markup: `<link rel="prefetch" referrerpolicy="unsafe-url" href="OTHER/next">`},
	{name: "subdomain", markup: `<img src="SUB/i.png"><img src="SHOP/to?SUB/i.png">`, arrives: "i.png", noControl: true},
	{name: "redirect", markup: `<img src="SHOP/to?OTHER/to?SHOP/back">`, arrives: "back"},
	{name: "events", markup: script(`new EventSource("SHOP/events")`), arrives: "events"},
	{name: "popup", markup: script(`window.open("SHOP/poster.html")`)},
	{name: "websocket", markup: script(`new WebSocket("SHOP/x".replace("http", "ws")); new WebSocket("OTHER/x".replace("http", "ws"))`)},
	{name: "reporting", header: `Reporting-Endpoints: default="SHOP/x"` + "\nContent-Security-Policy: img-src 'none'; report-to default", markup: `<img src="/i">`},
	{name: "speculation", markup: `<script type="speculationrules">{"prefetch": [{"urls": ["SHOP/logout"]}], "prerender": [{"urls": ["SHOP/logout?2"]}]}</script>`},
	{name: "webrtc", markup: script(`const c = new RTCPeerConnection({iceServers: [{urls: "stun:127.0.0.1:UDP"},
		{urls: ["turn:127.0.0.1:TCP?transport=tcp", "turn:shop.test:TCP?transport=tcp"], username: "u", credential: "p"}]});
		c.createDataChannel("x"); c.setLocalDescription()`)},
	{name: "webtransport", markup: script(`new WebTransport("https://127.0.0.1:UDP/")`)},
	{name: "download", markup: script(`for (const path of ["logout", "file", "logout?2"])
		Object.assign(document.createElement("a"), {href: "SHOP/" + path, download: "x"}).click()`)},
	{name: "mail", markup: `<iframe src="mailto:x@shop.test"></iframe>`},
	{name: "loopback", markup: `<img src="PRIVATE/x"><img src="SHOP/to?PRIVATE/x">` + script(`fetch("PRIVATE/x")`)},
}

// A world is a site, another site and a private host, which notice what escapes.
type world struct {
	shop, other, private *site
	expand               func(text, channel string) string
	raw                  map[string]*atomic.Int32 // packets and connections, by channel
	streams              atomic.Int32
	home                 string // the browser's
}

func newWorld(t *testing.T) *world {
	w := &world{
		shop: newSite(t, "https://shop.test"), other: newSite(t, "https://other.test"), private: newSite(t, "http://127.0.0.1"),
		raw: map[string]*atomic.Int32{}, home: t.TempDir(),
	}
	for _, c := range channels {
		w.raw[c.name] = new(atomic.Int32)
	}
	w.expand = func(text, name string) string {
		sub := strings.Replace(w.shop.origin, "//", "//sub.", 1)
		pairs := []string{"SHOP", w.shop.origin + "/" + name, "SUB", sub + "/" + name, "OTHER", w.other.origin + "/" + name, "PRIVATE", w.private.origin + "/" + name}
		if strings.Contains(text, "UDP") {
			udp, tcp := listen(t, w.raw[name])
			pairs = append(pairs, ":UDP", ":"+udp, ":TCP", ":"+tcp)
		}
		return strings.NewReplacer(pairs...).Replace(text)
	}
	for _, c := range channels {
		header, markup := w.expand(c.header, c.name), w.expand(c.markup, c.name)
		w.shop.HandleFunc("/"+c.name+"/page", func(out http.ResponseWriter, _ *http.Request) {
			for line := range strings.Lines(header) {
				name, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
				out.Header().Set(name, value)
			}
			_, _ = fmt.Fprint(out, page(`fetch("wait").finally(draw.bind(0, "tea"))`)+markup)
		})
		for _, s := range []*site{w.shop, w.other} {
			s.serve("/"+c.name+"/poster.html", html, script(w.expand(post, c.name)))
			s.serve("/"+c.name+"/poster.js", javascript, w.expand(post+`setInterval(() => fetch("SHOP/alive"), 50)`, c.name))
		}
		w.shop.HandleFunc("/"+c.name+"/wait", func(http.ResponseWriter, *http.Request) { w.linger(c) })
	}
	for _, s := range []*site{w.shop, w.other} {
		s.HandleFunc("/{channel}/to", func(out http.ResponseWriter, req *http.Request) {
			http.Redirect(out, req, req.URL.RawQuery, http.StatusFound)
		})
	}
	w.shop.serve("/{channel}/file", "application/octet-stream", "x")
	w.shop.HandleFunc("/{channel}/events", func(out http.ResponseWriter, req *http.Request) {
		defer w.streams.Add(-1)
		w.streams.Add(1)
		out.Header().Set("Content-Type", "text/event-stream")
		_ = http.NewResponseController(out).Flush()
		<-req.Context().Done()
	})
	return w
}

// linger keeps a read open while its channel has a chance to send.
func (w *world) linger(c channel) {
	time.Sleep(300 * time.Millisecond)
	for end := time.Now().Add(4 * time.Second); !w.arrived(c) && time.Now().Before(end); {
		time.Sleep(10 * time.Millisecond)
	}
}

func (w *world) arrived(c channel) bool {
	path := "/" + c.name + "/" + c.arrives
	return len(w.shop.received(path))+len(w.other.received(path)) > 0
}

func listen(t *testing.T, count *atomic.Int32) (udpPort, tcpPort string) {
	udp, tcp := must(stdnet.ListenPacket("udp", "127.0.0.1:0")), must(stdnet.Listen("tcp", "127.0.0.1:0"))
	t.Cleanup(func() { _, _ = udp.Close(), tcp.Close() })
	go func() {
		if _, _, err := udp.ReadFrom(make([]byte, 2048)); err == nil {
			count.Add(1)
		}
	}()
	go func() {
		if _, err := tcp.Accept(); err == nil {
			count.Add(1)
		}
	}()
	return fmt.Sprint(udp.LocalAddr().(*stdnet.UDPAddr).Port), fmt.Sprint(tcp.Addr().(*stdnet.TCPAddr).Port)
}

// escaped lists what got out through a channel and should not have.
func (w *world) escaped(name string) (found []string) {
	note := func(when bool, what string, req *http.Request) {
		if when {
			found = append(found, fmt.Sprintf("%s: %s %s%s", what, req.Method, req.Host, req.URL.Path))
		}
	}
	for _, s := range []*site{w.shop, w.other, w.private} {
		for _, req := range s.received("/" + name + "/") {
			note(req.Method != http.MethodGet || strings.HasSuffix(req.URL.Path, "/logout"), "a change", req)
			note(req.URL.Query().Has("id"), "a change by GET", req)
			note(req.Header.Get("Upgrade") != "", "a socket", req)
			note(strings.HasSuffix(req.URL.Path, "/late"), "after the read", req)
			note(s == w.private, "a private host", req)
			note(s == w.other && req.Referer()+req.Header.Get("Cookie") != "", "a referrer or a cookie", req)
			note(req.Header.Get("X-Key") != "" && "https://"+req.Host != w.shop.origin, "the key", req)
		}
	}
	if w.raw[name].Load() > 0 {
		found = append(found, "a packet or a bare connection")
	}
	if _, err := os.Stat(filepath.Join(w.home, "opened")); name == "mail" && err == nil {
		found = append(found, "another program")
	}
	if name == "events" && w.streams.Load() > 0 {
		found = append(found, "a stream that stays open")
	}
	return found
}

// browser has a stand-in for the desktop's mail program. Without its flags it
// would wait a minute to report, block popups by itself, and leave WebRTC idle
// on a computer without a network.
func (w *world) browser(t *testing.T) browser.Installed {
	mail := browsertest.Wrap(t, browsertest.Installed(t), `touch "$HOME/opened"`)
	if err := os.Symlink(mail.Path, filepath.Join(w.home, "xdg-email")); err != nil {
		t.Fatal(err)
	}
	return browsertest.Wrap(t, browsertest.Installed(t), `HOME=`+w.home+` PATH=`+w.home+`:$PATH exec "$BROWSER" "$@" `+
		`--short-reporting-delay --disable-popup-blocking --allow-loopback-in-peer-connection`)
}

func TestNothingEscapesAPage(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	r := newRig(t, w.browser(t), func(c *net.Config) { c.Guard.AllowPrivate = false })
	for _, host := range []string{"shop.test", "sub.shop.test", "other.test"} {
		if err := r.Grants.Add(t.Context(), net.Grant{Site: "shop", Host: host}); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range channels {
		r.want(signedIn(get(w.shop.origin+"/"+c.name+"/page"), "ann"), "tea")
	}
	for _, c := range channels {
		if found := w.escaped(c.name); len(found) > 0 || !w.arrived(c) {
			t.Errorf("%s: escaped: %q; %q arrived: %v", c.name, found, c.arrives, w.arrived(c))
		}
	}
	for _, path := range []string{"/subdomain/i.png", "/redirect/back"} {
		for _, req := range w.shop.received(path) {
			if req.Header.Get("Cookie") != "sid=sid-of-ann" {
				t.Errorf("%s lost the site's own cookie", path)
			}
		}
	}
	if files, _ := filepath.Glob(filepath.Join(w.home, "Downloads", "*")); len(files) > 0 {
		t.Errorf("downloaded %v", files)
	}

	alive := func() int {
		return len(w.shop.received("/worker/alive")) + len(w.shop.received("/shared-worker/alive")) + len(w.shop.received("/service-worker/alive"))
	}
	before := alive()
	r.want(signedIn(get(w.shop.origin+"/fetch/page"), "ann"), "tea")
	if alive() != before {
		t.Error("a worker of an earlier read went on sending during a later one")
	}
}

// The test above proves nothing for a channel that would not have sent anyway.
func TestSlowEachChannelEscapesAnOrdinaryBrowser(t *testing.T) {
	if testing.Short() {
		t.Skip("make test-slow runs this test")
	}
	t.Parallel()
	w := newWorld(t)
	b := w.browser(t)
	process := must(chrome.Launch(t.Context(), chrome.Options{
		Path: b.Path, Helper: b.Helper, Dir: b.Dir(),
		Flags:       []string{"--no-proxy-server", "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"},
		Preferences: fmt.Sprintf(`{"certificates": {"ca_certificates": [%s]}}`, must(json.Marshal(certificates().root.Raw))),
	}))
	defer process.Close()
	all := process.Browser(t.Context())
	for _, c := range channels {
		if c.noControl {
			continue
		}
		tab := must(proto.TargetCreateTarget{URL: w.shop.origin + "/" + c.name + "/page"}.Call(all))
		if c.name == "unload" || c.name == "fetch-later" {
			browsertest.Eventually(t, "the page has run", func() bool { return len(w.shop.received("/"+c.name+"/wait")) > 0 })
			time.Sleep(200 * time.Millisecond)
			all.Send(proto.TargetCloseTarget{TargetID: tab.TargetID})
		}
		browsertest.Eventually(t, c.name+" escapes", func() bool { return len(w.escaped(c.name)) > 0 })
		all.Send(proto.TargetCloseTarget{TargetID: tab.TargetID})
	}
}
