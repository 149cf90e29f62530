package contain

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"net/url"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/itda-go/itda/browser/internal/chrome"
	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/screen"
)

const (
	// watchSilence is how long a page has done nothing when it counts as drawn. It
	// also keeps steps to the pace of requests.
	watchSilence = 1200 * time.Millisecond
	// quietLimit is how long a page is waited for that never goes quiet. A large
	// application takes this long to load on a slow computer.
	quietLimit = 35 * time.Second
	// typingPause lets a page take in what was typed, and enable its button.
	typingPause = 300 * time.Millisecond
	// maxWatchedPage leaves room in a message for the calls beside it.
	maxWatchedPage = 4 << 20
)

// controlsScript defines itda, which finds and works a page's controls.
//
//go:embed controls.js
var controlsScript string

// restoreStorage has the page find in its storage what the request brings, and no more.
func (r *read) restoreStorage() {
	const script = `if (location.origin == %s)
		for (const [store, items] of [[localStorage, %s], [sessionStorage, %s]])
			for (const key in items) if (store.getItem(key) === null) store.setItem(key, items[key])`
	origin := address.Origin(r.url)
	local, _ := json.Marshal(r.req.Storage.Local) // strings always marshal
	session, _ := json.Marshal(r.req.Storage.Session)
	// Without its storage, a page shows its sign-in, and the caller sees that.
	_ = proto.StorageClearDataForOrigin{Origin: origin, StorageTypes: "local_storage"}.Call(r.page)
	_, _ = proto.PageAddScriptToEvaluateOnNewDocument{
		Source: fmt.Sprintf(script, literal(origin), local, session), WorldName: "itda",
	}.Call(r.page)
	r.page.Send(proto.EmulationSetFocusEmulationEnabled{Enabled: true}) // or its fields are not told of the focus
	r.activity.restart()
}

// takeSteps shows the caller the page each time that it has gone quiet, and does
// what the caller says. A long page is first scrolled to its end, which shows how
// its list goes on.
func (r *read) takeSteps() {
	r.awaitQuiet()
	if moved, _ := r.control("scrollDown()"); moved == "true" {
		r.activity.restart()
		r.awaitQuiet()
	}
	for lastID := 0; r.ctx.Err() == nil; r.awaitQuiet() {
		shown, document := r.look(&lastID)
		if document == nil {
			continue // a script has just moved the page
		}
		if shown == nil || document.Status/100 != 2 && !r.req.SignsIn {
			r.end(document, nil)
			return
		}
		cookies, _ := chrome.Cookies(r.page.Session(""), r.url) // a browser that has died ends the read
		shown.Calls, shown.Unsent = r.watch.take(cookies)
		step := r.rules.Next(shown, cookies)
		if step == nil {
			r.end(document, nil)
			return
		}
		r.take(step)
	}
}

// look returns the screen and its document. Ids go on from lastID, so that those
// of an earlier document are never given again.
func (r *read) look(lastID *int) (*screen.Screen, *net.Response) {
	var seen struct {
		Address, Markup string
		Controls        []screen.Control
		Storage         screen.Storage
		LastID          int
	}
	document := r.lastDocument()
	answer, _ := r.control(fmt.Sprintf("look(%d, %d, %t)", *lastID, maxWatchedPage, r.req.SignsIn))
	if document != r.lastDocument() {
		return nil, nil
	}
	if json.Unmarshal([]byte(answer), &seen) != nil {
		return nil, document
	}
	at, err := address.Parse(seen.Address)
	if err != nil {
		return nil, document
	}
	shown := *r.shown(at)
	shown.Fragment, shown.RawFragment = seenFragment(seen.Address)
	*lastID = seen.LastID
	return &screen.Screen{URL: &shown, Markup: []byte(seen.Markup), Controls: seen.Controls, Storage: seen.Storage}, document
}

func seenFragment(href string) (plain, raw string) {
	u, err := url.Parse(href)
	if err != nil {
		return "", ""
	}
	return u.Fragment, u.RawFragment
}

// take carries out a step. One whose control has gone does nothing, as the next screen shows.
func (r *read) take(step *screen.Step) {
	r.watch.permit(step)
	r.mu.Lock()
	r.hops = 1
	r.mu.Unlock()
	r.activity.restart()
	hasFocus := ""
	for _, typed := range step.Typed {
		hasFocus, _ = r.control(fmt.Sprintf("type(%d, %s)", typed.Field, literal(typed.Text)))
	}
	if step.Fill != nil {
		filling, _ := json.Marshal(step.Fill) // strings always marshal
		_, _ = r.control(fmt.Sprintf("fill(%s)", filling))
	}
	if step.Typed != nil && !step.Enter && !step.KeepsFocus {
		_, _ = r.control("blur()") // some fields take their text only as they are left
	}
	if step.Typed != nil {
		time.Sleep(typingPause)
	}
	if step.Enter && hasFocus == "true" {
		key := proto.InputDispatchKeyEvent{Key: "Enter", Code: "Enter", WindowsVirtualKeyCode: '\r'}
		down, up := key, key
		down.Type, down.Text, up.Type = proto.InputDispatchKeyEventTypeKeyDown, "\r", proto.InputDispatchKeyEventTypeKeyUp
		_, _ = down.Call(r.page), up.Call(r.page)
	}
	if step.Press != 0 {
		_, _ = r.control(fmt.Sprintf("press(%d)", step.Press))
	}
	r.activity.stir()
}

// control calls a function of controlsScript, and returns its result as text.
func (r *read) control(call string) (string, error) {
	return r.evaluate(controlsScript + ";Promise.resolve(itda." + call + ").then(String)")
}

// awaitQuiet waits for the page, and then until it is quiet or the time is up. A
// page that is at work on what it was sent is silent too, so it must also be idle.
func (r *read) awaitQuiet() {
	end := time.Now().Add(quietLimit)
	for ; r.ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
		if r.lastDocument() == nil {
			continue
		}
		if time.Now().After(end) {
			return
		}
		if r.activity.isQuiet(watchSilence) {
			if idle, _ := r.control("isIdle()"); idle == "true" && r.activity.isQuiet(watchSilence) {
				return
			}
		}
	}
}
