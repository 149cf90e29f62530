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
// Cookies are read after the storage, so that they are never the older of the
// two, and count only if a tab is still there afterwards.
func (w *window) glance(ctx context.Context, site *url.URL, s Session) (_ Session, open bool) {
	all := w.process.Browser(ctx)
	tab, before, _ := sitePage(all, site)
	storage := w.storage(ctx, tab, before)
	jar, err := chrome.Cookies(all, site)
	_, page, open := sitePage(all, site)
	if storage != nil && page != nil && address.SameOrigin(before, page) {
		s.Page, s.Storage = page, storage
	}
	s.Cookies = jar
	return s, open && err == nil
}

// sitePage finds a tab that shows the site, on its very origin if there is one.
func sitePage(all chrome.Target, site *url.URL) (tab proto.TargetTargetID, page *url.URL, anyTab bool) {
	targets, err := proto.TargetGetTargets{}.Call(all)
	if err != nil {
		return "", nil, false
	}
	for _, info := range targets.TargetInfos {
		if info.Type != proto.TargetTargetInfoTypePage {
			continue
		}
		anyTab = true
		if u, err := address.Parse(info.URL); err == nil && address.SameSite(u, site) && (page == nil || !address.SameOrigin(page, site)) {
			tab, page = info.TargetID, u
		}
	}
	return tab, page, anyTab
}

// storage returns nil when it cannot be read just now.
func (w *window) storage(ctx context.Context, tab proto.TargetTargetID, page *url.URL) map[string]string {
	if page == nil {
		return nil
	}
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
			return nil
		}
		for _, item := range items.Entries {
			storage[item[0]] = item[1]
		}
	}
	return storage
}
