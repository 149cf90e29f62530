package clients

import (
	"path/filepath"
	"slices"
	"strings"
)

// variable splits one entry of the environment.
func (c Computer) variable(pair string) (name, value string) {
	name, value, _ = strings.Cut(pair, "=")
	if c.OS == "windows" {
		name = strings.ToUpper(name)
	}
	return name, value
}

func (c Computer) getenv(wanted string) string {
	for _, pair := range slices.Backward(c.Environ) {
		if name, value := c.variable(pair); name == wanted {
			return value
		}
	}
	return ""
}

// settings returns the variables that the server must share with this process,
// and the names of those that a plain file must not hold.
func (c Computer) settings() (passed map[string]string, leftOut []string) {
	passed = map[string]string{}
	for _, pair := range c.Environ {
		name, value := c.variable(pair)
		if value == "" {
			continue
		}
		switch name {
		case "ITDA_ALLOW_LOCAL", "ITDA_TRANSPORT", "ITDA_SECRET_STORE", "NO_PROXY", "no_proxy":
			passed[name] = value
		case "ITDA_HOME", "ITDA_CA_FILE", "ITDA_VAULT_PASSPHRASE_FILE":
			passed[name] = c.absolute(value)
		case "XDG_DATA_HOME":
			if c.getenv("ITDA_HOME") == "" {
				passed[name] = value
			}
		case "ITDA_BROWSER":
			if passed[name] = value; filepath.Base(value) != value { // a bare name is looked up in PATH
				passed[name] = c.absolute(value)
			}
		case "HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy":
			if strings.Contains(value, "@") {
				leftOut = append(leftOut, name)
			} else {
				passed[name] = value
			}
		default:
			if name == "ITDA_VAULT_PASSPHRASE" || strings.HasPrefix(name, "ITDA_SECRET__") {
				leftOut = append(leftOut, name)
			}
		}
	}
	slices.Sort(leftOut)
	return passed, leftOut
}

// desktopVariables are what a window and the keyring need. They differ from one
// session to the next, so a config can only name them.
func (c Computer) desktopVariables() []any {
	if c.OS == "windows" || c.OS == "darwin" {
		return nil
	}
	return []any{"DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS"}
}

// absolute anchors path, because a client starts its servers in any folder.
func (c Computer) absolute(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(c.Dir, path)
}
