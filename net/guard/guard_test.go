package guard_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strings"
	"testing"

	"github.com/itda-go/itda/net/guard"
	"github.com/itda-go/itda/types"
)

func TestClassify(t *testing.T) {
	for want, addresses := range map[guard.Class]string{
		guard.Public: `9.255.255.255 11.0.0.0 172.15.255.255 172.32.0.0 100.63.255.255 100.128.0.0 169.253.255.255 169.255.0.0
			223.255.255.255 2606:4700::1 ::ffff:11.0.0.0 64:ff9b::b00:0`,
		guard.Private: `127.0.0.1 127.255.0.9 10.0.0.0 172.16.0.0 172.31.255.255 192.168.1.1 100.64.0.0 198.18.0.1 ::1 fd12::1
			::ffff:10.0.0.1 64:ff9b::7f00:1 2002:c0a8:101::`,
		guard.Forbidden: `169.254.0.0 169.254.169.254 0.0.0.0 :: 224.0.0.1 255.255.255.255 fe80::1%eth0 ff02::1 fd00:ec2::254
			100.100.100.200 ::ffff:169.254.169.254 64:ff9b::a9fe:a9fe ::7f00:1`,
	} {
		for _, ip := range strings.Fields(addresses) {
			if got, name := guard.Classify(netip.MustParseAddr(ip)); got != want {
				t.Errorf("%s is of class %d (%s), want %d", ip, got, name, want)
			}
		}
	}
}

// A network has no sockets: it answers each lookup in turn, and notes each dial.
type network struct {
	answers []string
	dialed  []string
}

func (n *network) guard(proxy *url.URL) *guard.Guard {
	return &guard.Guard{
		Proxy: func(*url.URL) (*url.URL, error) { return proxy, nil },
		Lookup: func(context.Context, string) (ips []netip.Addr, err error) {
			for _, ip := range strings.Fields(n.answers[0]) {
				ips = append(ips, netip.MustParseAddr(ip))
			}
			if n.answers = n.answers[1:]; ips == nil {
				err = errors.New("no such host")
			}
			return ips, err
		},
		Connect: func(_ context.Context, _, address string) (net.Conn, error) {
			n.dialed = append(n.dialed, address)
			return nil, errors.New("refused")
		},
	}
}

func TestRoute(t *testing.T) {
	proxy := &url.URL{Host: "proxy.test:3128"}
	for _, c := range []struct {
		host, resolves string
		allow          bool
		proxy          *url.URL
		want           string // the code, or what is dialed
	}{
		{host: "example.com", resolves: "2001:db8::1 203.0.113.7", want: "[[2001:db8::1]:443 203.0.113.7:443]"},
		{host: "example.com", resolves: "203.0.113.7 10.0.0.1", want: "local_target"},
		{host: "example.com", resolves: "10.0.0.1", allow: true, want: "[10.0.0.1:443]"},
		{host: "example.com", resolves: "10.0.0.1 169.254.169.254", allow: true, want: "unsafe_target"},
		{host: "[::ffff:169.254.169.254]", allow: true, want: "unsafe_target"},
		{host: "2130706433", resolves: "127.0.0.1", want: "local_target"},
		{host: "example.com", want: "request_failed"},
		{host: "example.com", proxy: proxy, resolves: "10.0.0.1", want: "local_target"},
		{host: "example.com", proxy: proxy, want: "[proxy.test:3128]"},
		{host: "example.com.", proxy: proxy, want: "[proxy.test:3128]"},
		{host: "wiki", proxy: proxy, want: "local_target"},
		{host: "wiki.corp", proxy: proxy, want: "local_target"},
		{host: "wiki.corp", proxy: proxy, allow: true, want: "[proxy.test:3128]"},
		{host: "2852039166", proxy: proxy, allow: true, want: "unsafe_target"},
		{host: "0xa9.0xfe.0xa9.0xfe", proxy: proxy, allow: true, want: "unsafe_target"},
	} {
		n := &network{answers: []string{c.resolves, "127.0.0.1"}} // a second lookup would rebind the name
		route, err := n.guard(c.proxy).Route(t.Context(), &url.URL{Scheme: "https", Host: c.host}, c.allow)
		got := string(types.CodeOf(err))
		if err == nil {
			_, _ = route.Dial(t.Context(), "tcp", proxy.Host)
			got = fmt.Sprint(n.dialed)
		}
		if got != c.want {
			t.Errorf("%+v gives %s", c, got)
		}
	}
}

func TestDialContextRefusesBeforeItDials(t *testing.T) {
	n := &network{answers: []string{"192.168.0.1"}}
	if _, err := n.guard(nil).DialContext(t.Context(), "tcp", "example.com:80"); types.CodeOf(err) != types.LocalTarget || n.dialed != nil {
		t.Errorf("got %v, and dialed %v", err, n.dialed)
	}
}
