package runtime_test

import (
	"crypto/md5"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/icholy/digest"

	"github.com/itda-go/itda/types"
)

const digestEntry = `kind: header, header: Authorization, scheme: digest, value_from: "store:s/password", login: {path: /private}`

// digestSite checks answers as RFC 7616 says, and takes each nonce once.
func digestSite(password string) http.HandlerFunc {
	nonce := 0
	hash := func(parts ...string) string { return fmt.Sprintf("%x", md5.Sum([]byte(strings.Join(parts, ":")))) }
	return func(w http.ResponseWriter, r *http.Request) {
		got, err := digest.ParseCredentials(r.Header.Get("Authorization"))
		issued := fmt.Sprint("n,", nonce)
		nonce++
		if err == nil {
			who, what := hash("mina", "Dock, north", password), hash(r.Method, r.RequestURI)
			if got.Response == hash(who, issued, fmt.Sprintf("%08x", got.Nc), got.Cnonce, "auth", what) {
				answer(200, fmt.Sprintf("%q", password))(w, r)
				return
			}
		}
		challenges := fmt.Sprintf(`Negotiate, Digest realm="Dock, north", qop="auth-int, auth", nonce="n,%d", Basic realm=x`, nonce)
		answer(401, "", "WWW-Authenticate", challenges)(w, r)
	}
}

func TestDigest(t *testing.T) {
	w := newWorld(t, withAuth(digestEntry), digestSite(canary))
	w.login("a", "", "mina:"+canary)
	equal(t, "the data", data(w.ok(get)), `"[private]"`)
	equal(t, "what goes before the challenge", w.saw("GET /x", "GET /x")[0].header.Get("Authorization"), "")
	w.ok(w.approved(saveAs))
	w.saw("GET /private", "POST /x")

	w.login("a", "", "mina:wrong")
	w.fails(get, types.AuthRequired)
	w.saw("GET /x", "GET /x") // a wrong password is tried once
}

func TestAChangeWithoutADigestChallengeIsNotSent(t *testing.T) {
	w := newWorld(t, withAuth(digestEntry), answer(200, "1"))
	w.login("a", "", "mina:"+canary)
	equal(t, "sent", *w.fails(w.approved(saveAs), types.AuthRequired).Sent, false)
	w.saw("GET /private")
}

func TestWindowsSignInIsNamed(t *testing.T) {
	w := newWorld(t, withAuth(headerKey), answer(401, "", "WWW-Authenticate", "Negotiate, NTLM"))
	w.login("a", "", canary)
	for range 2 { // and nothing is paused
		e := w.fails(get, types.AuthRequired)
		contains(t, "the error", e.Message+e.Remedy, "Negotiate (Kerberos) or NTLM", "does not support", "token")
		w.saw("GET /x")
	}
}
