package window

import (
	"cmp"
	"context"
	"encoding/json"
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
	Storage map[string]string // localStorage and sessionStorage of Page's origin; a JSON string is decoded
	Away    bool              // a tab shows another site, or is on its way to another page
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
	before := look(all, site)
	storage := w.storage(ctx, before.tab, before.page)
	jar, err := chrome.Cookies(all, site)
	w.mu.Lock()
	leaving := w.leaving
	w.mu.Unlock()
	now := look(all, site)
	current := storage != nil && now.page != nil && address.SameOrigin(before.page, now.page)
	if current {
		s.Page, s.Storage = now.page, storage
	}
	s.Cookies, s.Away = jar, leaving || now.elsewhere || !current
	return s, now.open && err == nil
}

// A view is what the tabs show.
type view struct {
	tab  proto.TargetTargetID // one that shows the site, on its very origin if there is one
	page *url.URL             // what that tab shows; nil without one

	open      bool // there is a tab
	elsewhere bool // one shows another site
}

func look(all chrome.Target, site *url.URL) (v view) {
	targets, err := proto.TargetGetTargets{}.Call(all)
	if err != nil {
		return v
	}
	for _, info := range targets.TargetInfos {
		if info.Type != proto.TargetTargetInfoTypePage {
			continue
		}
		v.open = true
		switch u, err := address.Parse(info.URL); {
		case err != nil:
		case !address.SameSite(u, site):
			v.elsewhere = true
		case v.page == nil || !address.SameOrigin(v.page, site):
			v.tab, v.page = info.TargetID, u
		}
	}
	return v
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
		id := &proto.DOMStorageStorageID{
			StorageKey:     proto.DOMStorageSerializedStorageKey(address.Origin(page) + "/"),
			IsLocalStorage: local,
		}
		items, err := proto.DOMStorageGetDOMStorageItems{StorageID: id}.Call(target)
		if err != nil {
			return nil
		}
		for _, item := range items.Entries {
			value := item[1]
			_ = json.Unmarshal([]byte(value), &value) // many apps keep even a token as JSON
			storage[item[0]] = value
		}
	}
	return storage
}
