package proxy

import (
	"errors"
	"unsafe"

	"golang.org/x/sys/windows"
)

var (
	winhttp            = windows.NewLazySystemDLL("winhttp.dll")
	procUserConfig     = winhttp.NewProc("WinHttpGetIEProxyConfigForCurrentUser")
	procOpen           = winhttp.NewProc("WinHttpOpen")
	procCloseHandle    = winhttp.NewProc("WinHttpCloseHandle")
	procGetProxyForURL = winhttp.NewProc("WinHttpGetProxyForUrl")
	procGlobalFree     = windows.NewLazySystemDLL("kernel32.dll").NewProc("GlobalFree")
)

const (
	accessNoProxy    = 1 // WINHTTP_ACCESS_TYPE_NO_PROXY
	autoDetect       = 1 // WINHTTP_AUTOPROXY_AUTO_DETECT
	configURL        = 2 // WINHTTP_AUTOPROXY_CONFIG_URL
	detectDHCPAndDNS = 3 // WINHTTP_AUTO_DETECT_TYPE_DHCP | WINHTTP_AUTO_DETECT_TYPE_DNS_A

	errLoginFailure = windows.Errno(12015) // ERROR_WINHTTP_LOGIN_FAILURE
)

// userConfig is WINHTTP_CURRENT_USER_IE_PROXY_CONFIG.
type userConfig struct {
	autoDetect                        int32
	autoConfigURL, proxy, proxyBypass *uint16
}

// autoProxyOptions is WINHTTP_AUTOPROXY_OPTIONS.
type autoProxyOptions struct {
	flags, autoDetectFlags uint32
	autoConfigURL          *uint16
	_                      uintptr
	_                      uint32
	autoLogonIfChallenged  int32
}

// proxyInfo is WINHTTP_PROXY_INFO.
type proxyInfo struct {
	accessType         uint32
	proxy, proxyBypass *uint16
}

// take returns a string that WinHTTP has allocated, and frees it.
func take(text *uint16) string {
	if text == nil {
		return ""
	}
	value := windows.UTF16PtrToString(text)
	_, _, _ = procGlobalFree.Call(uintptr(unsafe.Pointer(text)))
	return value
}

func userSettings() (settings, error) {
	if err := procUserConfig.Find(); err != nil {
		return settings{}, err
	}
	var c userConfig
	if ok, _, err := procUserConfig.Call(uintptr(unsafe.Pointer(&c))); int32(ok) == 0 {
		return settings{}, err
	}
	return settings{c.autoDetect != 0, take(c.autoConfigURL), route{take(c.proxy), take(c.proxyBypass)}}, nil
}

// proxyForURL runs the script at an address for a site. With no address it looks for one on the network.
func proxyForURL(site, script string) (route, error) {
	options := autoProxyOptions{flags: autoDetect, autoDetectFlags: detectDHCPAndDNS}
	if script != "" {
		options = autoProxyOptions{flags: configURL, autoConfigURL: windows.StringToUTF16Ptr(script)}
	}
	target, err := windows.UTF16PtrFromString(site)
	if err != nil {
		return route{}, err
	}
	session, _, err := procOpen.Call(0, accessNoProxy, 0, 0, 0)
	if session == 0 {
		return route{}, err
	}
	defer procCloseHandle.Call(session) //nolint:errcheck // nothing can be done about it

	for {
		var info proxyInfo
		ok, _, err := procGetProxyForURL.Call(session,
			uintptr(unsafe.Pointer(target)), uintptr(unsafe.Pointer(&options)), uintptr(unsafe.Pointer(&info)))
		if int32(ok) != 0 {
			way := route{take(info.proxy), take(info.proxyBypass)}
			if info.accessType == accessNoProxy {
				way = route{}
			}
			return way, nil
		}
		// Only a script whose address the user's settings give is sent their credentials, and only if it asks.
		if !errors.Is(err, errLoginFailure) || script == "" || options.autoLogonIfChallenged != 0 {
			return route{}, err
		}
		options.autoLogonIfChallenged = 1
	}
}
