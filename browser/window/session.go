package window

import (
	"cmp"
	"context"
	"net/url"
	"reflect"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/itda-go/itda/browser/internal/chrome"
	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/types/address"
)

const glanceEvery = 200 * time.Millisecond

// A Session is what a site keeps in the browser to know who is signed in.
type Session struct {
	Cookies net.Jar           // the site's own
	Page    *url.URL          // the site's page that was last open; nil if none was
	Storage map[string]string // localStorage and sessionStorage of Page's origin
}

// attend waits for the visit to end.
func (w *window) attend(ctx context.Context, v Visit, done func(Session) bool) (Session, error) {
	if v.Opened != nil {
		v.Opened()
	}
	watching, stop := context.WithCancel(ctx)
	defer stop()
	var last Session
	changes := make(chan Session, 1)
	go func() {
		defer close(changes)
		last = w.keepSession(watching, cmp.Or(v.Site, v.Open), v.Enter, changes)
	}()
	for session := range changes {
		if done != nil && done(session) {
			return session, nil
		}
	}
	return last, ctx.Err()
}

// keepSession follows the session until the visit ends, because closing the
// window drops it. changes holds the newest one that has not been taken.
func (w *window) keepSession(ctx context.Context, site *url.URL, enter <-chan struct{}, changes chan Session) Session {
	var last Session
	var told *Session
	for ending := false; ; {
		w.mu.Lock()
		loaded := w.loaded
		w.mu.Unlock()
		session, open := w.glance(ctx, site, last)
		if !open {
			return last
		}
		if last = session; ending {
			return last
		}
		if loaded && !reflect.DeepEqual(told, &session) {
			select {
			case <-changes:
			default:
			}
			changes <- session
			told = &session
		}
		select {
		case <-enter:
			ending = true
		case <-w.stirred:
		case <-time.After(glanceEvery):
		}
	}
}

// glance brings a session up to date, and reports whether the window is open.
func (w *window) glance(ctx context.Context, site *url.URL, s Session) (_ Session, open bool) {
	all := w.process.Browser(ctx)
	// Cookies first: they are whole only if a tab is still there afterwards.
	jar, err := chrome.Cookies(all, site)
	if err != nil {
		return s, false
	}
	targets, err := proto.TargetGetTargets{}.Call(all)
	if err != nil {
		return s, false
	}
	s.Cookies = jar
	var page *url.URL
	var tab proto.TargetTargetID
	for _, info := range targets.TargetInfos {
		if info.Type != proto.TargetTargetInfoTypePage {
			continue
		}
		open = true
		if u, err := address.Parse(info.URL); err == nil && address.SameSite(u, site) && (page == nil || !address.SameOrigin(page, site)) {
			page, tab = u, info.TargetID
		}
	}
	if page != nil {
		if storage, err := w.storage(ctx, tab, page); err == nil {
			s.Page, s.Storage = page, storage
		}
	}
	return s, open
}

func (w *window) storage(ctx context.Context, tab proto.TargetTargetID, page *url.URL) (map[string]string, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Second) // a page that shows a dialog does not answer
	defer cancel()
	w.mu.Lock()
	target := w.process.Browser(ctx).Session(w.tabs[tab])
	w.mu.Unlock()
	storage := map[string]string{}
	for _, local := range []bool{false, true} {
		id := &proto.DOMStorageStorageID{StorageKey: proto.DOMStorageSerializedStorageKey(address.Origin(page) + "/"), IsLocalStorage: local}
		items, err := proto.DOMStorageGetDOMStorageItems{StorageID: id}.Call(target)
		if err != nil {
			return nil, err
		}
		for _, item := range items.Entries {
			storage[item[0]] = item[1]
		}
	}
	return storage, nil
}
