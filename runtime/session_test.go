package runtime_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/runtime/vault"
	"github.com/itda-go/itda/types"
)

var saveAs = runtime.Request{Action: "save-as"}

// rotatingSite takes each session cookie once, and hands out the next.
func rotatingSite() http.HandlerFunc {
	var mu sync.Mutex
	live := 0
	return func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if cookie, err := r.Cookie("sid"); err != nil || cookie.Value != fmt.Sprint("s3ssion-", live) {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		live++
		next := fmt.Sprint("s3ssion-", live)
		answer(200, `"`+next+`"`, "Set-Cookie", "sid="+next+"; Path=/")(w, r)
	}
}

// race makes the same call from several processes at once.
func (w *world) race(processes int, req runtime.Request) {
	var calls sync.WaitGroup
	for range processes {
		process := w.open().Runtime()
		calls.Go(func() {
			if _, err := process.Call(w.t.Context(), req); err != nil {
				w.t.Errorf("%s: %v", types.CodeOf(err), err)
			}
		})
	}
	calls.Wait()
}

func TestARotatingSessionSurvivesRacingProcesses(t *testing.T) {
	w := newWorld(t, withAuth("kind: browser"), rotatingSite())
	w.login("a", "", "sid=s3ssion-0")
	change := w.approved(saveAs)
	w.race(6, runtime.Request{Action: "s.get"})
	w.ok(change) // a renewal withdraws no approval
	equal(t, "the new cookie in the data", data(w.ok(get)), `"[private]"`)
	equal(t, "the requests", len(w.take()), 8)
}

func TestARotatingSessionInAVariableLastsAsLongAsTheProcess(t *testing.T) {
	w := newWorld(t, withAuth("kind: browser"), rotatingSite())
	w.env["ITDA_SECRET__S__DEFAULT__SESSION"] = "sid=s3ssion-0"
	w.ok(get)
	w.ok(get)
}

func TestANewSignInWithdrawsAnApproval(t *testing.T) {
	w := newWorld(t, withAuth("kind: browser"), answer(200, "1"))
	w.login("a", "", "sid=s3ssion-0")
	change := w.approved(saveAs)
	w.login("a", "", "sid=s3ssion-0")
	if _, err := w.call(change); err == nil {
		t.Error("what one sign-in approved was sent under the next")
	}
	w.saw()
}

func TestAnAnswerDoesNotUndoASignOutOrANewSignIn(t *testing.T) {
	w := newWorld(t, withAuth("kind: browser"), nil)
	meanwhile := func(do func()) {
		w.login("a", "", "sid=first")
		w.serve(func(out http.ResponseWriter, r *http.Request) {
			do()
			answer(200, "1", "Set-Cookie", "sid=renewed; Path=/")(out, r)
		})
		w.ok(get)
		w.take()
		w.serve(answer(200, "1"))
	}
	meanwhile(func() { w.login("a", "", "sid=someone-else") })
	w.ok(get)
	equal(t, "the cookie", w.take()[0].header.Get("Cookie"), "sid=someone-else")
	meanwhile(func() { _ = w.Vault.Delete(t.Context(), "s", "") })
	w.fails(get, types.AuthRequired)
}

func TestASessionIsWrittenOnlyWhenItChanges(t *testing.T) {
	w := newWorld(t, withAuth("kind: browser"), answer(200, "1", "Set-Cookie", "sid=same; Path=/; Max-Age=3600"))
	w.login("a", "", "sid=same; old=1")
	sealedAfterACall := func() string {
		w.ok(get)
		sealed, err := os.ReadFile(filepath.Join(w.config.Home, vault.FileName))
		must(t, err)
		return string(sealed)
	}
	first, second := sealedAfterACall(), sealedAfterACall()
	equal(t, "an unchanged vault", first == second, true)
	for range 3 { // the expiry slides, well past the first hour
		w.clock.Advance(40 * time.Minute)
		w.ok(get)
	}
	w.serve(answer(200, "1", "Set-Cookie", "old=deleted; Path=/; expires=Thursday, 01-Jan-70 00:00:01 GMT"))
	w.ok(get)
	w.take()
	w.ok(get)
	equal(t, "the cookies", w.take()[0].header.Get("Cookie"), "sid=same")
}
