package certs

import (
	"context"
	"crypto/tls"
	"fmt"
	"path/filepath"

	corev1 "k8s.io/api/core/v1"
)

// Files reads tls.crt and tls.key from dir, such as a mounted Secret.
func Files(dir string) Source {
	return func(context.Context) (*tls.Certificate, error) {
		pair, err := tls.LoadX509KeyPair(filepath.Join(dir, corev1.TLSCertKey), filepath.Join(dir, corev1.TLSPrivateKeyKey))
		if err != nil {
			return nil, fmt.Errorf("read the key pair in %s: %w", dir, err)
		}
		return &pair, nil
	}
}
