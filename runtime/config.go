package runtime

import (
	"cmp"
	"crypto/x509"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	goruntime "runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/http/httpproxy"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/net/guard"
	"github.com/itda-go/itda/runtime/vault"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/clock"
	"github.com/itda-go/itda/types/text"
)

// Config sets up a [Runtime]. Only Home is required.
type Config struct {
	Home       string           // the data directory
	AllowLocal bool             // definitions may reach private addresses
	DirectOnly bool             // reads never move to the browser, and a block pauses the site
	Proxy      httpproxy.Config // the proxies to use
	CAFile     string           // a PEM file with more authorities to trust
	Secrets    vault.Config

	Browser net.Recoverer // reads what direct HTTP cannot; see browser/worker
	Clock   clock.Clock   // the system's if nil
	// Waiting, if set, is told why a call has to wait for its turn.
	Waiting func(reason string)
}

// FromEnv returns the settings that the itda command takes from the environment,
// so that a program shares its sites, pace and log. Pass os.Getenv.
func FromEnv(getenv func(string) string) (Config, error) {
	get := func(name string) string { return strings.TrimSpace(getenv(name)) }
	either := func(name string) string { return cmp.Or(get(name), get(strings.ToLower(name))) }
	transport := strings.ToLower(get("ITDA_TRANSPORT"))
	if transport != "" && transport != "auto" && transport != "http" {
		return Config{}, types.Errorf(types.BadRequest, "ITDA_TRANSPORT is %q", transport).Fix("set it to auto or http")
	}
	home := cmp.Or(get("ITDA_HOME"), defaultHome(goruntime.GOOS, get))
	if home == "" {
		return Config{}, types.Errorf(types.BadRequest, "there is no home folder to keep itda's data in").
			Fix("set ITDA_HOME")
	}
	if rest, ok := strings.CutPrefix(home, "~/"); ok { // no shell expands it in a client's settings
		home = filepath.Join(get("HOME"), rest)
	}
	return Config{
		Home:       home,
		AllowLocal: slices.Contains([]string{"1", "true", "yes"}, strings.ToLower(get("ITDA_ALLOW_LOCAL"))),
		DirectOnly: transport == "http",
		Proxy: httpproxy.Config{
			HTTPProxy:  either("HTTP_PROXY"),
			HTTPSProxy: either("HTTPS_PROXY"),
			NoProxy:    either("NO_PROXY"),
		},
		CAFile: get("ITDA_CA_FILE"),
		Secrets: vault.Config{
			Store: strings.ToLower(get("ITDA_SECRET_STORE")), Getenv: getenv,
			Passphrase: getenv("ITDA_VAULT_PASSPHRASE"), PassphraseFile: get("ITDA_VAULT_PASSPHRASE_FILE"),
		},
	}, nil
}

func defaultHome(system string, get func(string) string) string {
	switch xdg, home := get("XDG_DATA_HOME"), get("HOME"); {
	case filepath.IsAbs(xdg):
		return filepath.Join(xdg, "itda")
	case system == "windows" && cmp.Or(get("LOCALAPPDATA"), get("APPDATA")) != "":
		return windowsHome(get("LOCALAPPDATA"), get("APPDATA"))
	case home == "":
		return ""
	case system == "darwin":
		return filepath.Join(home, "Library", "Application Support", "itda")
	default:
		return filepath.Join(home, ".local", "share", "itda")
	}
}

// windowsHome prefers the local folder, since a roaming one may be on a network
// disk, which SQLite's WAL cannot use. A directory that is already there stays in use.
func windowsHome(local, roaming string) string {
	_, err := os.Stat(filepath.Join(roaming, "itda"))
	if local == "" || roaming != "" && err == nil {
		return filepath.Join(roaming, "itda")
	}
	return filepath.Join(local, "itda")
}

func (c Config) net() net.Config {
	n := net.Config{
		Guard:      guard.Guard{AllowPrivate: c.AllowLocal},
		DirectOnly: c.DirectOnly,
		Browser:    c.Browser,
		Clock:      c.Clock,
	}
	proxy := sync.OnceValue(c.Proxy.ProxyFunc)
	n.Guard.Proxy = func(u *url.URL) (*url.URL, error) {
		setting := c.Proxy.HTTPProxy
		if u.Scheme == "https" {
			setting = c.Proxy.HTTPSProxy
		}
		if setting != "" && !isProxyAddress(setting) {
			return nil, errors.New("not a proxy's address")
		}
		return proxy()(u)
	}
	if c.CAFile != "" {
		n.Roots = sync.OnceValues(c.roots)
	}
	return n
}

// isProxyAddress catches what the library takes for no proxy or for another host,
// such as an address with % or # in its password.
func isProxyAddress(setting string) bool {
	if !strings.Contains(setting, "://") {
		setting = "http://" + setting
	}
	u, err := url.Parse(setting)
	return err == nil && u.Hostname() != "" && !strings.Contains(u.Path+u.RawQuery+u.Fragment, "@")
}

func (c Config) roots() (*x509.CertPool, error) {
	const remedy = "set ITDA_CA_FILE to a file of certificates that start with -----BEGIN CERTIFICATE-----"
	pem, err := text.ReadFile(c.CAFile, 16<<20)
	if err != nil {
		return nil, types.Errorf(types.BadRequest, "ITDA_CA_FILE: %w", err).Fix(remedy)
	}
	pool, err := x509.SystemCertPool()
	if err != nil {
		pool = x509.NewCertPool()
	}
	if !pool.AppendCertsFromPEM(text.FromFile(pem)) {
		return nil, types.Errorf(types.BadRequest, "ITDA_CA_FILE: %s holds no PEM certificate", c.CAFile).Fix(remedy)
	}
	return pool, nil
}
