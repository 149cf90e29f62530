package runtime_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/runtime/credential"
	"github.com/itda-go/itda/runtime/vault"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/spec"
)

// serveTLS moves the site to a new HTTPS origin, whose certificate is trusted.
func (w *world) serveTLS(config *tls.Config, definition string) *httptest.Server {
	secure := httptest.NewUnstartedServer(w)
	secure.TLS, secure.Config.ErrorLog = config, quiet
	secure.StartTLS()
	w.t.Cleanup(secure.Close)
	w.config.CAFile = filepath.Join(w.t.TempDir(), "ca.pem")
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw})
	must(w.t, os.WriteFile(w.config.CAFile, authority, 0o600))
	w.Parts = w.open()
	w.defineAt(secure.URL, definition)
	return secure
}

// storeCertificate gives an account a new certificate for origin, good for a day, and returns its key.
func (w *world) storeCertificate(account, origin string) string {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(w.t, err)
	template := &x509.Certificate{Subject: pkix.Name{CommonName: account}, NotAfter: time.Now().Add(24 * time.Hour)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	must(w.t, err)
	private, err := x509.MarshalPKCS8PrivateKey(key)
	must(w.t, err)
	keyText := string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}))
	file := "\ufeff" + keyText + string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}))
	u, _ := url.Parse(origin)
	secret, err := credential.NewCertificate([]byte(strings.ReplaceAll(file, "\n", "\r\n")), u)
	must(w.t, err)
	must(w.t, w.Vault.Put(w.t.Context(), vault.Key{Site: "s", Account: account, Name: spec.CertificateSecret}, "", secret))
	return keyText
}

func TestAClientCertificate(t *testing.T) {
	const definition = "operations: [{name: get, path: /x, effect: read}, {name: save-as, method: POST, path: /x}]"
	for _, version := range []uint16{tls.VersionTLS12, tls.VersionTLS13} {
		w := newWorld(t, definition, func(w http.ResponseWriter, r *http.Request) {
			answer(200, `"`+r.TLS.PeerCertificates[0].Subject.CommonName+`"`)(w, r)
		})
		config := &tls.Config{ClientAuth: tls.RequireAnyClientCert, MaxVersion: version}
		site := w.serveTLS(config, definition)
		e := w.fails(get, types.AuthRequired)
		contains(t, "the error", e.Message+e.Remedy, "client certificate", "itda login s --cert")

		key := w.storeCertificate("default", site.URL)
		w.storeCertificate("work", site.URL)
		equal(t, "who read", data(w.ok(get)), `"default"`)
		equal(t, "who read next", data(w.ok(runtime.Request{Action: "get", Account: "work"})), `"work"`)
		equal(t, "who changed", data(w.ok(w.approved(saveAs))), `"default"`)
		for place, content := range filesIn(t, w.config.Home) {
			equal(t, "the key in "+place, strings.Contains(content, strings.Split(key, "\n")[2]), false)
		}
		w.take()

		w.serveTLS(config, definition) // another origin
		w.fails(get, types.AuthRequired)
		w.defineAt(site.URL, definition)
		w.clock.Advance(48 * time.Hour)
		contains(t, "the message", w.fails(get, types.AuthRequired).Message, "expired")
		w.saw()
	}
}

func TestOldTLSIsNamedAndCanBeAllowed(t *testing.T) {
	for cause, config := range map[string]*tls.Config{
		"older than 1.2":   {MinVersion: tls.VersionTLS10, MaxVersion: tls.VersionTLS10},
		"RSA key exchange": {MaxVersion: tls.VersionTLS12, CipherSuites: []uint16{tls.TLS_RSA_WITH_AES_128_CBC_SHA}},
	} {
		w := newWorld(t, oneRead, answer(200, "1"))
		w.serveTLS(config, oneRead)
		must(t, w.Net.Grants.SetOldTLS(t.Context(), "another", true))
		for range 2 {
			e := w.fails(get, types.RequestFailed)
			contains(t, "the error", e.Message+e.Remedy, cause, "itda allow s --old-tls")
			must(t, w.Net.Grants.SetOldTLS(t.Context(), "s", true))
			w.ok(get)
			must(t, w.Net.Grants.SetOldTLS(t.Context(), "s", false))
		}
	}
}
