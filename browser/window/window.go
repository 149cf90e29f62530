// Package window opens the installed browser for a person, in a fresh profile
// that is deleted afterwards.
//
// [SignIn] takes the session that the person signs in to, and [Record] also
// takes what the pages ask of their servers. itda opens the named page and looks
// on: it never clicks, types or runs a script there.
package window

import (
	"context"
	"net/url"

	"github.com/itda-go/itda/browser"
	"github.com/itda-go/itda/types/har"
)

// A Visit is a person's stay in the window. It ends when they close the window.
type Visit struct {
	Open   *url.URL        // the page to open
	Site   *url.URL        // whose session to take; Open's if nil
	Enter  <-chan struct{} // also ends the visit
	Opened func()          // if set, is called once the window is there
}

// SignIn opens the window and returns the session as it is when the visit ends.
// done, if set, gets the session when the first page has loaded and again after
// each change, and ends the visit by returning true.
func SignIn(ctx context.Context, b browser.Installed, v Visit, done func(Session) bool) (Session, error) {
	w, err := open(ctx, b, v.Open, false)
	if err != nil {
		return Session{}, err
	}
	defer w.process.Close()
	return w.attend(ctx, v, done)
}

// Record opens the window and returns the pages and calls of the visit, with the
// session at its end. Both hold the person's secrets.
func Record(ctx context.Context, b browser.Installed, v Visit) ([]har.Entry, Session, error) {
	w, err := open(ctx, b, v.Open, true)
	if err != nil {
		return nil, Session{}, err
	}
	defer w.process.Close()
	session, err := w.attend(ctx, v, nil)
	if err != nil {
		return nil, Session{}, err
	}
	return w.recorder.entries(), session, nil
}
