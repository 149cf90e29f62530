package keyring

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/99designs/keyring"
	"github.com/godbus/dbus"

	"github.com/itda-go/itda/runtime/vault/keyring/internal/guard"
)

const (
	serviceName = "org.freedesktop.secrets"
	servicePath = "/org/freedesktop/secrets"
	interfaces  = "org.freedesktop.Secret."

	// unlockedLimit is far more than a running service needs.
	unlockedLimit = 250 * time.Millisecond
)

// readUnlocked reads an entry over the bus, in a fifth of the time that a helper takes.
// It never prompts. Whatever goes wrong, the helper is then asked, and says why.
func readUnlocked(ctx context.Context, name string) (value []byte, ok bool) {
	address := guard.BusAddress()
	if !strings.HasPrefix(address, "unix:") || strings.Contains(address, ";") { // dialling others may block
		return nil, false
	}
	bus, err := dbus.Dial(address)
	if err != nil {
		return nil, false
	}
	ctx, cancel := context.WithTimeout(ctx, unlockedLimit)
	defer cancel()
	context.AfterFunc(ctx, func() { _ = bus.Close() }) // which ends any wait for it
	if bus.Auth([]dbus.Auth{dbus.AuthExternal(strconv.Itoa(os.Getuid()))}) != nil {
		return nil, false
	}
	value, err = readItem(ctx, bus, name)
	return value, err == nil
}

// readItem reads what the library has stored under name.
func readItem(ctx context.Context, bus *dbus.Conn, name string) ([]byte, error) {
	ask := func(path dbus.ObjectPath, method string, args ...any) *dbus.Call {
		return bus.Object(serviceName, path).CallWithContext(ctx, interfaces+method, dbus.FlagNoAutoStart, args...)
	}
	if err := bus.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.Hello", 0).Err; err != nil {
		return nil, err
	}
	var items []dbus.ObjectPath
	found := ask(servicePath+"/collection/"+collection, "Collection.SearchItems", map[string]string{"profile": name})
	if err := found.Store(&items); err != nil || len(items) == 0 {
		return nil, errors.Join(keyring.ErrKeyNotFound, err)
	}
	var unused dbus.Variant
	var session dbus.ObjectPath
	if err := ask(servicePath, "Service.OpenSession", "plain", dbus.MakeVariant("")).Store(&unused, &session); err != nil {
		return nil, err
	}
	var secret struct {
		Session           dbus.ObjectPath
		Parameters, Value []byte
		ContentType       string
	}
	if err := ask(items[0], "Item.GetSecret", session).Store(&secret); err != nil {
		return nil, err
	}
	var item keyring.Item
	err := json.Unmarshal(secret.Value, &item)
	return item.Data, err
}
