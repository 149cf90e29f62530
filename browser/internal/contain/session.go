// Package contain runs reads in a hidden browser from which only reads get out.
//
// Two walls stand around a page. Every request that the browser's Fetch domain
// sees is judged in intercept.go. Everything else meets the proxy, which admits
// only the site's hosts, and only during a read. Start with [Open].
package contain

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	stdnet "net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"

	"github.com/itda-go/itda/browser/internal/chrome"
)

// preferences shut the channels that no flag does: speculative loads, downloads,
// WebRTC's UDP, and the addresses that open another program without asking. %s is
// the list of extra trusted roots.
const preferences = `{
"net": {"network_prediction_options": 2},
"download_restrictions": 3,
"profile": {"default_content_setting_values": {"automatic_downloads": 2}},
"webrtc": {"ip_handling_policy": "disable_non_proxied_udp"},
"policy": {"url_blocklist": ["mailto:*", "news:*", "snews:*"]},
"certificates": {"ca_certificates": %s}
}`

func flags(proxy stdnet.Addr, userAgent string) []string {
	return []string{
		// Only WebSockets use the socks entry, and its name does not resolve.
		fmt.Sprintf("--proxy-server=http=%s;https=%[1]s;socks=http://refused.invalid", proxy),
		"--proxy-bypass-list=<-loopback>",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		// Reports bypass Fetch, an upgrade would change the address that was
		// checked, and the omnibox costs 50 MB.
		"--disable-features=Reporting,NetworkErrorLogging,HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,WebUIOmniboxPopup,WebUIOmniboxAimPopup",
		"--disable-background-timer-throttling", "--disable-renderer-backgrounding", "--disable-backgrounding-occluded-windows",
		"--window-size=1280,1024",
		"--user-agent=" + userAgent,
	}
}

// A Setup is what a session is started with.
type Setup struct {
	Browser   string // the executable
	UserAgent string
	Roots     [][]byte // extra trusted certificates, in DER
}

// A Session is one hidden browser. It runs one read at a time.
type Session struct {
	process *chrome.Process
	proxy   *http.Server
	tls     *tls.Config
	current atomic.Pointer[read] // nil between reads
	closed  sync.Map             // the frames of earlier reads, whose last requests may outlive them
	tab     tab                  // blank, for the next read
	cleared chan error           // says when the last read's page is gone and tab is ready
}

type tab struct {
	frame   proto.PageFrameID
	session proto.TargetSessionID
}

// Open starts a session. helper hosts its supervisor, and dir holds its profile.
func Open(ctx context.Context, helper, dir string, setup Setup) (*Session, error) {
	listener, err := stdnet.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s := &Session{tls: trusting(setup.Roots), cleared: make(chan error, 1)}
	s.proxy = &http.Server{Handler: http.HandlerFunc(s.serveProxy), ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = s.proxy.Serve(listener) }()

	roots, _ := json.Marshal(append([][]byte{}, setup.Roots...))
	s.process, err = chrome.Launch(ctx, chrome.Options{
		Path: setup.Browser, Helper: helper, Dir: dir, OnEvent: s.notice,
		Flags: flags(listener.Addr(), setup.UserAgent), Preferences: fmt.Sprintf(preferences, roots),
	})
	if err != nil {
		_ = s.proxy.Close()
		return nil, err
	}
	// At the browser's level, because a page's own interception ends before its
	// last beacons are sent.
	intercept := proto.FetchEnable{HandleAuthRequests: true, Patterns: []*proto.FetchRequestPattern{
		{RequestStage: proto.FetchRequestStageRequest}, {RequestStage: proto.FetchRequestStageResponse},
	}}
	if err := intercept.Call(s.process.Browser(ctx)); err != nil {
		s.Close()
		return nil, err
	}
	go func() { s.cleared <- s.clear() }()
	return s, nil
}

// Close ends the browser and removes its profile.
func (s *Session) Close() {
	_ = s.proxy.Close()
	s.process.Close()
}

// Ended reports whether the browser has gone.
func (s *Session) Ended() bool {
	select {
	case <-s.process.Done():
		return true
	default:
		return false
	}
}

func (s *Session) notice(e chrome.Event) {
	r := s.current.Load()
	if paused, ok := chrome.As[proto.FetchRequestPaused](e); ok {
		_, isLate := s.closed.Load(paused.FrameID)
		if r == nil || isLate {
			e.From.Send(refusal(&paused))
			return
		}
		go func() { e.From.Send(r.judge(&paused)) }()
	} else if challenge, ok := chrome.As[proto.FetchAuthRequired](e); ok {
		e.From.Send(proto.FetchContinueWithAuth{RequestID: challenge.RequestID, AuthChallengeResponse: &proto.FetchAuthChallengeResponse{
			Response: proto.FetchAuthChallengeResponseResponseCancelAuth,
		}})
	} else if _, ok := chrome.As[proto.PageJavascriptDialogOpening](e); ok {
		e.From.Send(proto.PageHandleJavaScriptDialog{})
	} else if r != nil && e.From.ID == r.tab.session {
		r.activity.notice(e, r.tab.frame)
	}
}

// clear stops all that the last read started, and opens a blank tab. Closing
// only the page would leave service workers and popups running.
func (s *Session) clear() error {
	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Second)
	defer cancel()
	all := s.process.Browser(ctx)
	old, err := proto.TargetGetTargets{}.Call(all)
	if err != nil {
		return err
	}
	for _, target := range old.TargetInfos {
		if target.Type == proto.TargetTargetInfoTypePage {
			s.closed.Store(proto.PageFrameID(target.TargetID), nil)
		}
	}
	created, err := proto.TargetCreateTarget{URL: "about:blank"}.Call(all)
	if err != nil {
		return err
	}
	attached, err := proto.TargetAttachToTarget{TargetID: created.TargetID, Flatten: true}.Call(all)
	if err != nil {
		return err
	}
	s.tab = tab{proto.PageFrameID(created.TargetID), attached.SessionID}
	page := all.Session(attached.SessionID)
	page.Send(proto.NetworkEnable{}, proto.NetworkSetBypassServiceWorker{Bypass: true})
	if err := closeTargets(page, old.TargetInfos); err != nil {
		return err
	}
	return proto.PageEnable{}.Call(page)
}

// closeTargets waits for pages to go, so that what they send as they unload is
// not taken for part of the next read.
func closeTargets(page chrome.Target, targets []*proto.TargetTargetInfo) error {
	all := page.Session("")
	for _, target := range targets {
		switch target.Type {
		case proto.TargetTargetInfoTypeServiceWorker:
			page.Send(proto.ServiceWorkerEnable{}, proto.ServiceWorkerStopAllWorkers{}, proto.ServiceWorkerDisable{},
				proto.StorageClearDataForOrigin{Origin: target.URL, StorageTypes: "service_workers"})
			fallthrough
		case proto.TargetTargetInfoTypePage, proto.TargetTargetInfoTypeSharedWorker:
			all.Send(proto.TargetCloseTarget{TargetID: target.TargetID})
		}
	}
	for _, target := range targets {
		for target.Type == proto.TargetTargetInfoTypePage {
			_, err := proto.TargetGetTargetInfo{TargetID: target.TargetID}.Call(all)
			if _, gone := errors.AsType[*cdp.Error](err); gone {
				break
			} else if err != nil {
				return err
			}
			time.Sleep(5 * time.Millisecond)
		}
	}
	return nil
}
