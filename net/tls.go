package net

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/itda-go/itda/net/guard"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/store"
)

const oldTLSSchema = `CREATE TABLE old_tls (name TEXT PRIMARY KEY) WITHOUT ROWID`

// SetOldTLS lets a definition use TLS 1.0 and RSA key exchange, or takes that
// back. Only a person may allow it.
func (s Grants) SetOldTLS(ctx context.Context, name string, allowed bool) error {
	if allowed {
		return s.db.Do(ctx, `INSERT OR IGNORE INTO old_tls VALUES (?)`, name)
	}
	return s.db.Do(ctx, `DELETE FROM old_tls WHERE name = ?`, name)
}

// OldTLS lists the definitions that may use old TLS.
func (s Grants) OldTLS(ctx context.Context) ([]string, error) {
	return store.Rows(ctx, s.db, func(name *string) []any { return []any{name} },
		`SELECT name FROM old_tls ORDER BY name`)
}

// A certificateUse says whether a connection's server asked for a client certificate.
type certificateUse int32

const (
	certificateNotAsked certificateUse = iota
	certificateLacking
	certificateShown
)

// A handshake sets up one connection's TLS, and knows why that failed.
type handshake struct {
	client      *Client
	req         *Request
	allowsOld   bool
	certificate atomic.Int32 // a certificateUse
}

func (h *handshake) use() certificateUse { return certificateUse(h.certificate.Load()) }

// isPersonal reports whether the connection is no good for another definition or account.
func (h *handshake) isPersonal() bool { return h.allowsOld || h.use() != certificateNotAsked }

func (h *handshake) config(ctx context.Context, route *guard.Route) (config *tls.Config, err error) {
	isSecure := h.req.URL.Scheme == "https"
	config = &tls.Config{MinVersion: tls.VersionTLS12}
	if roots := h.client.config.Roots; roots != nil && (isSecure || route.Proxy != nil) {
		if config.RootCAs, err = roots(); err != nil {
			return nil, err
		}
	}
	if !isSecure {
		return config, nil
	}
	config.GetClientCertificate = h.offerCertificate
	// IIS asks for a certificate only once it has seen the path.
	config.Renegotiation = tls.RenegotiateOnceAsClient
	allowed, err := h.client.Grants.OldTLS(ctx)
	if h.allowsOld = slices.Contains(allowed, h.req.Name); h.allowsOld {
		config.MinVersion, config.CipherSuites = tls.VersionTLS10, oldCipherSuites()
	}
	return config, err
}

// oldCipherSuites returns the usual suites, with those of RSA key exchange. RC4
// and 3DES stay out.
func oldCipherSuites() []uint16 {
	ids := []uint16{
		tls.TLS_RSA_WITH_AES_128_GCM_SHA256, tls.TLS_RSA_WITH_AES_256_GCM_SHA384,
		tls.TLS_RSA_WITH_AES_128_CBC_SHA, tls.TLS_RSA_WITH_AES_256_CBC_SHA,
		tls.TLS_RSA_WITH_AES_128_CBC_SHA256, tls.TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA256,
	}
	for _, suite := range tls.CipherSuites() {
		ids = append(ids, suite.ID)
	}
	return ids
}

func (h *handshake) offerCertificate(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
	if h.req.Certificate != nil {
		if certificate := h.req.Certificate(h.req.URL); certificate != nil {
			h.certificate.Store(int32(certificateShown))
			return certificate, nil
		}
	}
	h.certificate.Store(int32(certificateLacking))
	return &tls.Certificate{}, nil // many servers ask, and go on without
}

// explain returns why the handshake failed with err, or nil if it cannot tell.
func (h *handshake) explain(err error) error {
	alert := alertIn(err)
	// The library has no type for a server that answers with an old version.
	offersOldVersion := strings.Contains(err.Error(), "unsupported protocol version") ||
		strings.Contains(alert, "protocol version")
	sharesNoCipher := strings.Contains(alert, "handshake failure") || strings.Contains(alert, "insufficient security")
	host := h.req.URL.Host
	switch {
	case alert != "" && h.use() != certificateNotAsked:
		return h.req.certificateRefused(h.use())
	case !offersOldVersion && !sharesNoCipher:
		return nil
	case h.allowsOld:
		return types.Errorf(types.RequestFailed,
			"%s shares no TLS version or cipher with itda, even with old TLS allowed", host).
			Fix("ask the site's owner to offer TLS 1.2 with ECDHE")
	}
	cause := "offers only a TLS version older than 1.2"
	if !offersOldVersion {
		cause = "shares no TLS cipher with itda: it may offer only old TLS, with RSA key exchange"
	}
	allow := remedy.Run("allow").Blank("site")
	if h.req.Name != "" {
		allow = remedy.Run("allow").With(h.req.Name)
	}
	return types.Errorf(types.RequestFailed, "%s %s", host, cause).
		Fix("ask the site's owner to update it; if you trust the network, %s", allow.With("--old-tls"))
}

// explainBreak is explain for a connection that broke later. Under TLS 1.3, a
// server judges the certificate only after the handshake has ended for the client,
// and its reset often overtakes its alert.
func (h *handshake) explainBreak(ctx context.Context, err error) error {
	isRefusal := h.use() == certificateLacking || h.use() == certificateShown && alertIn(err) != ""
	if ctx.Err() != nil || !isRefusal {
		return nil
	}
	return h.req.certificateRefused(h.use())
}

// alertIn returns the name of the TLS alert that the server sent, or "".
func alertIn(err error) string {
	if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "remote error" {
		return op.Err.Error()
	}
	return ""
}

// Statuses with which web servers turn away a request that has no client certificate.
var noCertificateStatuses = []int{http.StatusBadRequest, http.StatusForbidden, 495, 496}

// lacksCertificate reports whether r is a refusal for want of a client certificate.
func (r *Response) lacksCertificate() bool {
	return r.certificate == certificateLacking && slices.Contains(noCertificateStatuses, r.Status) &&
		strings.Contains(strings.ToLower(string(r.Body)), "certificate")
}

func (r *Request) certificateRefused(use certificateUse) error {
	cause := "asks for a client certificate"
	if use == certificateShown {
		cause = "does not accept the client certificate"
	}
	login := remedy.Login(r.Name, r.Account())
	if r.Name == "" {
		login = login.Blank("site")
	}
	return types.Errorf(types.AuthRequired, "%s %s", r.URL.Host, cause).
		Fix("to store one, %s; setup takes --cert too", login.With("--cert").Blank("pem")).
		With(types.Details{Paused: new(false)})
}
