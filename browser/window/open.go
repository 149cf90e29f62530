package window

import (
	"context"
	"net/url"
	"sync"

	"github.com/go-rod/rod/lib/proto"

	"github.com/itda-go/itda/browser"
	"github.com/itda-go/itda/browser/internal/chrome"
	"github.com/itda-go/itda/types"
)

// The profile is thrown away, so an offer to save a password would mislead.
const preferences = `{"credentials_enable_service":false}`

// Each new page, frame and worker waits until itda is looking.
var autoAttach = proto.TargetSetAutoAttach{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: true}

// A window is a visible browser.
type window struct {
	process  *chrome.Process
	page     *url.URL
	recorder *recorder     // nil unless recording
	stirred  chan struct{} // a request began or ended

	mu          sync.Mutex
	tabs        map[proto.TargetTargetID]proto.TargetSessionID
	first       proto.TargetSessionID
	firstFrame  proto.PageFrameID
	navigations int
	leaving     bool // the first tab has asked for a page that is not there yet
	loaded      bool // the page that was opened has loaded, or has been left
}

func open(ctx context.Context, b browser.Installed, page *url.URL, record bool) (*window, error) {
	path, err := b.Find()
	if err != nil {
		return nil, err
	}
	w := &window{page: page, stirred: make(chan struct{}, 1), tabs: map[proto.TargetTargetID]proto.TargetSessionID{}}
	if record {
		w.recorder = &recorder{wire: map[proto.NetworkRequestID]*wireHeaders{}}
	}
	w.process, err = chrome.Launch(ctx, chrome.Options{
		Path: path, Helper: b.Helper, Dir: b.Dir(), Visible: true, Preferences: preferences, OnEvent: w.notice,
	})
	if err != nil {
		return nil, err
	}
	all := w.process.Browser(ctx)
	if record {
		all.Send(pauseAnswers())
	}
	all.Send(autoAttach)
	// A tab created on its address would send the request before it is watched.
	if _, err := (proto.TargetCreateTarget{URL: "about:blank", NewWindow: true}).Call(all); err != nil {
		w.process.Close()
		return nil, types.Errorf(types.RequestFailed, "the browser did not open a window: %w", err).Fix("run it again")
	}
	return w, nil
}

func (w *window) notice(e chrome.Event) {
	if w.recorder != nil {
		w.recorder.notice(e)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if attached, ok := chrome.As[proto.TargetAttachedToTarget](e); ok {
		w.follow(e.From.Session(attached.SessionID), attached.TargetInfo)
	}
	if started, ok := chrome.As[proto.PageFrameStartedLoading](e); ok && started.FrameID == w.firstFrame {
		w.leaving = true
	} else if stopped, ok := chrome.As[proto.PageFrameStoppedLoading](e); ok && stopped.FrameID == w.firstFrame {
		w.leaving = false
	} else if moved, ok := chrome.As[proto.PageFrameNavigated](e); ok && moved.Frame.ID == w.firstFrame && moved.Frame.URL != "about:blank" {
		w.navigations++
		w.leaving = false
	}
	_, load := chrome.As[proto.PageLoadEventFired](e)
	w.loaded = w.loaded || w.navigations > 1 || w.navigations == 1 && load && e.From.ID == w.first

	_, began := chrome.As[proto.NetworkRequestWillBeSent](e)
	if _, ended := chrome.As[proto.NetworkLoadingFinished](e); began || ended || load {
		select {
		case w.stirred <- struct{}{}:
		default:
		}
	}
}

// follow turns on a new target's events and lets it run. The first tab is sent
// to the page.
func (w *window) follow(t chrome.Target, info *proto.TargetTargetInfo) {
	t.Send(proto.NetworkEnable{}, proto.NetworkSetCacheDisabled{CacheDisabled: w.recorder != nil},
		autoAttach, proto.RuntimeRunIfWaitingForDebugger{})
	if info.Type != proto.TargetTargetInfoTypePage {
		return
	}
	w.tabs[info.TargetID] = t.ID
	if w.first == "" {
		w.first, w.firstFrame = t.ID, proto.PageFrameID(info.TargetID)
		go func() {
			// Commands still unanswered when a tab navigates miss the new page's start.
			_ = proto.PageEnable{}.Call(t)
			t.Send(proto.PageNavigate{URL: w.page.String()})
		}()
	}
}
