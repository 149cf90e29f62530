package credential

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/types/redact"
)

// A token is a secret that is sent as it was given.
type token string

func (t token) Encode() string { return string(t) }

func (t token) Hide(r *redact.Redactor) {
	value := string(t)
	withoutScheme := value[strings.LastIndexByte(value, ' ')+1:]
	_, afterID, _ := strings.Cut(value, ":") // as in <key id>:<key>
	r.Add(value, withoutScheme, afterID)
}

// Expires returns when t runs out, if it is a JWT that says so.
func (t token) Expires() time.Time {
	const farFuture = 1 << 37 // in seconds; a larger number is milliseconds, or nonsense
	parts := strings.Split(string(t), ".")
	if len(parts) != 3 {
		return time.Time{}
	}
	var claims struct{ Exp float64 }
	payload, _ := base64.RawURLEncoding.DecodeString(strings.TrimRight(parts[1], "="))
	if json.Unmarshal(payload, &claims) != nil || claims.Exp <= 0 || claims.Exp >= farFuture {
		return time.Time{}
	}
	return time.Unix(int64(claims.Exp), 0).UTC()
}

func (t token) check() error {
	switch {
	case !httpguts.ValidHeaderFieldValue(string(t)):
		return errors.New("holds a line break or a control character")
	case isGrant(string(t)): // its refresh token is for the provider alone
		return errors.New("is an OAuth sign-in, and the definition now sends it as a key")
	}
	return nil
}

// A headerKey is a key or token that goes in a header.
type headerKey struct {
	token
	header, prefix string
}

func (k headerKey) Apply(req *net.Request, _ time.Time) error {
	req.Credential.Header = k.header
	req.Credential.Value = k.prefix + strings.TrimPrefix(string(k.token), k.prefix)
	return k.check()
}

// A queryKey is a key that goes in the query.
type queryKey struct {
	token
	key string
}

func (k queryKey) Apply(req *net.Request, _ time.Time) error {
	req.Credential.QueryKey, req.Credential.Value = k.key, string(k.token)
	return k.check()
}

// A bodyKey is a key that a change puts in its body by itself.
type bodyKey struct{ token }

func (k bodyKey) Apply(req *net.Request, _ time.Time) error {
	req.Credential.Value = string(k.token)
	return k.check()
}

// A password is user:password.
type password string

func (p password) Encode() string     { return string(p) }
func (p password) Expires() time.Time { return time.Time{} }

func (p password) Hide(r *redact.Redactor) {
	user, secret := p.split()
	if secret == "" { // some APIs take their key as the user name
		secret = user
	}
	r.Add(string(p), secret)
}

func (p password) split() (user, secret string) {
	user, secret, _ = strings.Cut(string(p), ":")
	return user, secret
}

// IsWholeHeader reports whether a secret that should be user:password is ready to
// send instead, as in "Basic dTpw".
func IsWholeHeader(value string) bool {
	hasScheme := strings.HasPrefix(value, "Basic ") || strings.HasPrefix(value, "Bearer ")
	return hasScheme && !strings.Contains(value, ":")
}

// basic is HTTP Basic (RFC 7617).
type basic struct {
	password
	header string
}

func (b basic) Apply(req *net.Request, _ time.Time) error {
	req.Credential.Header = b.header
	req.Credential.Value = "Basic " + base64.StdEncoding.EncodeToString([]byte(b.password))
	return token(b.password).check()
}
