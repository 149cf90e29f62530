package redact

import (
	"slices"
	"strings"
	"unicode"

	"github.com/itda-go/itda/types/text"
)

// The endings of names, in lower case and without punctuation.
var (
	// These are only ever given to secrets.
	secretEndings = []string{
		"token", "csrf", "xsrf", "password", "passwd", "apikey", "accesskey", "privatekey", "secretkey", "secret", "bearer",
	}
	// These are also given to ordinary things, such as a session of a conference.
	ambiguousEndings = []string{
		"tokens", "cookie", "cookies", "credential", "credentials", "session", "sessionid", "auth", "authorization", "nonce",
	}
	// These end like a credential's name, and are none.
	innocentEndings = []string{
		"pagetoken", "nexttoken", "continuationtoken", "paginationtoken", "cursortoken", "possession", "obsession", "annonce",
	}
	// These are what pages call a secret, also in other languages.
	labelEndings = []string{
		"licensekey", "licencekey", "feedkey", "rsskey", "authkey", "appkey", "applicationkey", "masterkey", "signingkey",
		"encryptionkey", "recoverykey", "streamkey", "yourkey", "recoverycode", "backupcode",
		"passwort", "apischlüssel", "zugriffsschlüssel", "motdepasse", "jeton", "cléapi", "contraseña", "claveapi", "senha",
		"пароль", "токен", "비밀번호", "토큰", "api키", "パスワード", "トークン", "apiキー", "アクセスキー", "密码", "令牌", "密钥",
	}
	formTokenParts = []string{
		"csrf", "xsrf", "nonce", "verificationtoken", "securitytoken", "authenticity", "antiforgery", "crumb",
		"formkey", "sesskey",
	}
)

// fold returns name's letters and digits, in lower case.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if isWordRune(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func endsIn(folded string, endings ...string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(folded, ending) })
}

func holdsAny(folded string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(folded, part) })
}

// IsCredentialName reports whether a definition may not have an input, a header or
// a field called name. Page markers such as page_token are allowed. Installed
// definitions rely on it, so new names go to [IsSecretName] instead.
func IsCredentialName(name string) bool {
	name = fold(name)
	return (endsIn(name, secretEndings...) || endsIn(name, ambiguousEndings...)) && !endsIn(name, innocentEndings...)
}

// IsSecretName reports whether a field of a request so named is taken for a secret
// before its value is known. With a value at hand, ask [IsSecret].
func IsSecretName(name string) bool {
	isShortName := slices.Contains([]string{"sid", "sig", "signature"}, strings.ToLower(name))
	return isShortName || IsCredentialName(name) || IsPasswordName(name) || IsFormToken(name) || endsIn(fold(name), "sessid")
}

var passwordEndings = strings.Fields(`password passwd passphrase passcode pwd recoverycode recoverycodes backupcode backupcodes
	passwort kennwort motdepasse contraseña wachtwoord hasło пароль 비밀번호 パスワード 密码`)

// IsPasswordName reports whether a field so named holds a password.
func IsPasswordName(name string) bool {
	folded := fold(name)
	if folded == "pass" || endsIn(folded, passwordEndings...) {
		return true
	}
	if !endsIn(folded, "pw") {
		return false
	}
	words := text.Words(name)
	return len(words) > 0 && words[len(words)-1] == "pw"
}

// IsAccessKeyName reports whether a field so named holds the key that a caller is
// known by, and not a password or a token for one occasion.
func IsAccessKeyName(name string) bool {
	keys := []string{"apikey", "apitoken", "apisecret", "accesstoken", "authtoken", "accesskey", "secretkey", "clientsecret"}
	return slices.Contains(keys, fold(name))
}

// IsFormToken reports whether name is of a value that guards against forged requests.
func IsFormToken(name string) bool {
	name = fold(name)
	return holdsAny(name, formTokenParts...) && !holdsAny(name, "breadcrumb", "annonce")
}

// IsSessionName reports whether a cookie or a key in a query so named may carry a session.
func IsSessionName(name string) bool {
	folded := fold(name)
	saysSession := strings.Contains(folded, "sess") && !holdsAny(folded, "assess", "possess", "obsess")
	return saysSession || endsIn(folded, "sid") || IsSecretName(name)
}

// IsTokenHeader reports whether a request's header so named signs the request in.
// Cookie does not count.
func IsTokenHeader(name string) bool {
	name = strings.ToLower(name)
	isBrowsers := name == "cookie" || strings.HasPrefix(name, "sec-") || strings.HasPrefix(name, "proxy-")
	if isBrowsers || IsFormToken(name) || strings.Contains(name, "idempotency") {
		return false
	}
	return IsCredentialName(name) || endsIn(name, "-key", "jwt")
}

// A claim is how strongly a name says that its value is a secret.
type claim int

const (
	noClaim       claim = iota
	addressClaim        // as in ?key= and ?sid=; in a record, these name its id
	weakClaim           // the value must look random
	strongClaim         // any value that could be a key is one
	passwordClaim       // people choose these, so any word may be one
)

func claimOf(name string) claim {
	folded := fold(name)
	switch {
	case endsIn(folded, innocentEndings...):
		return noClaim
	case IsPasswordName(name) && folded != "pass" && !endsIn(folded, "pwd"): // also a ticket, and a folder
		return passwordClaim
	case endsIn(folded, secretEndings...), endsIn(folded, "sessid", "sesskey", "jsessionid"):
		return strongClaim
	case endsIn(folded, ambiguousEndings...), endsIn(folded, labelEndings...), IsFormToken(name), IsPasswordName(name):
		return weakClaim
	case slices.Contains([]string{"key", "sig", "signature"}, folded), endsIn(folded, "sid", "sess"):
		return addressClaim
	}
	return noClaim
}

// IsSecret reports whether value is a secret where it stands under name: a key in
// a query, a form's field, or a label such as "API key".
func IsSecret(name, value string) bool { return claimOf(name).covers(value) }

func (c claim) covers(value string) bool {
	switch c {
	case passwordClaim:
		return couldBePassword(value)
	case strongClaim:
		return Opaque(value)
	case weakClaim, addressClaim:
		return Opaque(value) && (looksRandom(value) || hasCredentialForm(value))
	}
	return false
}
