package setup_test

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/runtime/vault"
	"github.com/itda-go/itda/setup"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/clock/clocktest"
)

// A workspace is a data directory in which sites are set up under the name s.
type workspace struct {
	*setup.Manager
	t    *testing.T
	home string
}

func newWorkspace(t *testing.T, caFile string) workspace {
	home := t.TempDir()
	m, err := setup.Open(setup.Config{Runtime: runtime.Config{
		Home: home, AllowLocal: true, Clock: &clocktest.Clock{}, CAFile: caFile,
		Secrets: vault.Config{Store: vault.StoreFile, Passphrase: "made up"},
	}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = m.Close() })
	return workspace{m, t, home}
}

func (workspace) Step(int, int, string) {}
func (d workspace) Tell(line string)    { d.t.Log(line) }

// setUp returns the definition that o leads to.
func (d workspace) setUp(o setup.Options) (string, error) {
	o.Name, o.Window, o.Consent = "s", setup.Never, person.Consent{Yes: true, Force: true}
	o.Read = func(context.Context, string) (string, error) { return "paper-lantern", nil }
	if _, err := d.Setup(d.t.Context(), o, d); err != nil {
		return "", err
	}
	definition, err := os.ReadFile(filepath.Join(d.home, "specs", "s", "spec.yaml"))
	return string(definition), err
}

// drafts checks that o leads to a definition that holds each of parts.
func (d workspace) drafts(o setup.Options, parts ...string) {
	d.t.Helper()
	definition, err := d.setUp(o)
	for _, part := range parts {
		if err != nil || !strings.Contains(definition, part) {
			d.t.Fatalf("the definition lacks %q: %v\n%s", part, err, definition)
		}
	}
}

func (d workspace) call(action string) {
	d.t.Helper()
	if _, err := d.Runtime().Call(d.t.Context(), runtime.Request{Action: "s." + action}); err != nil {
		d.t.Fatal(err)
	}
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func writeBerths(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "text/html")
	_, _ = fmt.Fprint(w, "<title>Berths</title><a href=/logout>Log out</a><main><table><tr><th>Berth<th>Ship")
	for n := range 5 {
		_, _ = fmt.Fprintf(w, "<tr><td>North %d<td>Ferry %[1]d", n)
	}
}

var asMina = setup.Answers{User: "mina"}

func TestSetupGoesOnFromWhereTheSignInLands(t *testing.T) {
	visits := 0 // the session's cookie is good once
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		isSignedIn := r.Header.Get("Cookie") == fmt.Sprint("sid=", visits) || r.PostFormValue("pw") == "paper-lantern"
		if isSignedIn {
			visits++
			w.Header().Set("Set-Cookie", fmt.Sprint("sid=", visits, "; Path=/"))
		}
		switch {
		case r.URL.Path == "/":
			_, _ = fmt.Fprint(w, "<html><title>Harbour</title><nav><a href=/enter>Log in</a></nav><h1>Welcome to the harbour</h1>")
		case r.Method == http.MethodPost && isSignedIn:
			http.Redirect(w, r, "/berths", http.StatusSeeOther)
		case r.URL.Path == "/berths" && isSignedIn:
			writeBerths(w)
		case r.URL.Path == "/enter":
			_, _ = fmt.Fprint(w, "<html><form method=post><input name=id><input type=password name=pw><button>Log in</button></form>")
		default:
			http.NotFound(w, r)
		}
	})
	for _, path := range []string{"", "/enter", "/berths"} {
		d := newWorkspace(t, "")
		d.drafts(setup.Options{URL: site + path, Answers: asMina}, "path: /berths", "login: {path: /enter, user: id, password: pw}")
		d.call("list-berths")
		d.call("list-berths")
	}
}

func TestSetupSignsInAtTheTokenEndpointThatOpenAPINames(t *testing.T) {
	const description = `{"openapi": "3.1.0", "info": {"title": "Berths", "version": "1"},
		"components": {"securitySchemes": {"pw": {"type": "oauth2", "flows": {"password": {"tokenUrl": "token", "scopes": {}}}}}},
		"paths": {"/berths": {"get": {"operationId": "listBerths", "security": [{"pw": []}]}}}}`
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		switch {
		case r.URL.Path == "/openapi.json":
			_, _ = fmt.Fprint(w, description)
		case r.URL.Path == "/token" && r.PostFormValue("username")+r.PostFormValue("password") == "minapaper-lantern":
			_, _ = fmt.Fprint(w, `{"access_token": "t0ken", "token_type": "bearer"}`)
		case r.URL.Path != "/berths":
			http.Error(w, `{"detail": "Not Found"}`, http.StatusNotFound)
		case r.Header.Get("Authorization") != "Bearer t0ken":
			w.Header().Set("WWW-Authenticate", "Bearer")
			w.WriteHeader(http.StatusUnauthorized)
		default:
			_, _ = fmt.Fprint(w, `[{"id": 1}]`)
		}
	})
	for _, path := range []string{"", "/berths", "/openapi.json"} {
		d := newWorkspace(t, "")
		d.drafts(setup.Options{URL: site + path, Answers: asMina}, "flow: password", "token_url: "+site+"/token")
		d.call("list-berths")
	}
}

func TestATemplateNeverTakesItsAddressFromAnIdentityProvider(t *testing.T) {
	provider := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, `<html><meta name="ajs-context-path" content=""><title>Sign in</title><script src=/app.js></script>`)
	})
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case strings.HasPrefix(r.URL.Path, "/tools/forge/api/v1/version"):
			_, _ = fmt.Fprint(w, `{"version": "1.25.5"}`)
		case strings.Contains(r.URL.Path, "/api/"):
			w.WriteHeader(http.StatusUnauthorized)
		case r.URL.Path == "/":
			http.Redirect(w, r, "/login", http.StatusFound)
		default:
			http.Redirect(w, r, provider+"/app/42", http.StatusFound)
		}
	})
	for _, c := range []struct{ path, base, want string }{
		{"/", "", ""}, {"/forge", "", "/forge"}, {"/tools/forge/mina/harbour", "", "/tools/forge"}, {"/", site + "/code/", "/code"},
	} {
		newWorkspace(t, "").drafts(setup.Options{URL: site + c.path, Template: "gitea", BaseURL: c.base}, "base_url: "+site+c.want+"\n")
	}
	_, err := newWorkspace(t, "").setUp(setup.Options{URL: site, Answers: asMina})
	if types.CodeOf(err) != types.AuthRequired || !strings.Contains(err.Error(), "another site") {
		t.Errorf("with a password: %v", err)
	}
}

func TestSetupWithAClientCertificate(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { writeBerths(w) }))
	server.TLS, server.Config.ErrorLog = &tls.Config{ClientAuth: tls.RequireAnyClientCert}, log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	key, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour)}
	certificate, _ := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	private, _ := x509.MarshalPKCS8PrivateKey(key)
	authority := writePEM(t, pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	mine := writePEM(t, pem.Block{Type: "CERTIFICATE", Bytes: certificate}, pem.Block{Type: "PRIVATE KEY", Bytes: private})

	d := newWorkspace(t, authority)
	for file, want := range map[string]string{"": "--cert", authority: "its unencrypted key"} {
		_, err := d.setUp(setup.Options{URL: server.URL + "/berths", Certificate: file})
		if err == nil || !strings.Contains(types.AsError(err).Remedy, want) {
			t.Errorf("with the file %q: %v", file, err)
		}
	}
	d.drafts(setup.Options{URL: server.URL + "/berths", Certificate: mine}, "list-berths")
	d.call("list-berths")
	if _, err := d.Login(t.Context(), setup.SignIn{Site: "s", Account: "work", Certificate: mine}, d); err != nil {
		t.Error(err)
	}
	d.drafts(setup.Options{URL: server.URL + "/berths"}, "list-berths") // by the stored one
}

func writePEM(t *testing.T, blocks ...pem.Block) string {
	var content []byte
	for _, block := range blocks {
		content = append(content, pem.EncodeToMemory(&block)...)
	}
	path := filepath.Join(t.TempDir(), "file.pem")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestSetupSignsInWithAPasswordAloneAndLeavesTheSignInPage(t *testing.T) {
	isSignedIn := false
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/":
			_, _ = fmt.Fprint(w, `<html><meta http-equiv=refresh content="0; URL=/login.php">`)
		case r.PostFormValue("pw") == "paper-lantern":
			isSignedIn = true
			w.Header().Set("Set-Cookie", "sid=7; Path=/")
			http.Redirect(w, r, "/berths", http.StatusSeeOther)
		case r.URL.Path == "/berths" && isSignedIn:
			writeBerths(w)
		default: // showing it ends the session
			isSignedIn = isSignedIn && r.URL.Path != "/login.php"
			_, _ = fmt.Fprint(w, "<html><form method=post><input type=password name=pw><button>Log in</button></form>")
		}
	})
	for _, path := range []string{"", "/berths", "/login.php"} {
		isSignedIn = false
		d := newWorkspace(t, "")
		d.drafts(setup.Options{URL: site + path}, "path: /berths", "password: pw")
		d.call("list-berths")
	}
}
