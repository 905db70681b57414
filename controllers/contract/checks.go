package contract

import (
	"context"

	"github.com/fleetgate/fleetgate/controllers/internal/refs"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
)

func checkSecondaryStorage(ctx context.Context, from sources, c *core.SecondaryStorageConfig) error {
	es := c.Spec.Elasticsearch
	if es == nil {
		return refs.Get(ctx, from.objects, c.Namespace, databaseConfigRef.Of(c), &core.DatabaseConfig{})
	}
	if err := from.hasCredentials(ctx, c.Namespace, &es.CredentialsSecretRef); err != nil || es.CASecretRef == nil {
		return err
	}
	return from.hasKeys(ctx, c.Namespace, es.CASecretRef.Name, es.CASecretRef.Key)
}

func checkDatabase(ctx context.Context, from sources, c *core.DatabaseConfig) error {
	if err := refs.Get(ctx, from.objects, c.Namespace, c.Spec.ServerRef, &core.DatabaseServerConfig{}); err != nil {
		return err
	}
	if err := from.hasCredentials(ctx, c.Namespace, &c.Spec.CredentialsSecretRef); err != nil {
		return err
	}
	return from.hasCredentials(ctx, c.Namespace, c.Spec.BackupCredentialsSecretRef)
}

func checkObjectStorage(ctx context.Context, from sources, c *core.ObjectStorageConfig) error {
	var key *core.KeyCredentials
	switch spec := c.Spec; {
	case spec.S3 != nil && spec.S3.Auth.Credentials != nil:
		ref := spec.S3.Auth.Credentials.SecretRef
		return from.hasKeys(ctx, c.Namespace, ref.Name, ref.AccessKeyIDKey, ref.SecretAccessKeyKey)
	case spec.GCS != nil:
		key = spec.GCS.Auth.Credentials
	case spec.AzureBlob != nil:
		key = spec.AzureBlob.Auth.Credentials
	}
	if key == nil {
		return nil
	}
	return from.hasKeys(ctx, c.Namespace, key.SecretRef.Name, key.SecretRef.Key)
}

func checkManagementAuth(ctx context.Context, from sources, c *core.ManagementAuthConfig) error {
	ref := c.Spec.ClientSecretRef
	return from.hasKeys(ctx, ref.Namespace, ref.Name, ref.Key)
}

func checkPlatform(ctx context.Context, from sources, c *core.CamundaPlatformConfig) error {
	for _, ref := range platformSecrets(c.Spec) {
		if err := from.hasKeys(ctx, ref.Namespace, ref.Name, ref.Key); err != nil {
			return err
		}
	}
	return nil
}

func platformSecrets(spec core.CamundaPlatformConfigSpec) []core.SecretKeyRef {
	var named []core.SecretKeyRef
	if spec.LicenseSecretRef != nil {
		named = append(named, *spec.LicenseSecretRef)
	}
	oidc := spec.Auth.OIDC
	if oidc == nil {
		return named
	}
	named = append(named, oidc.ClientSecretRef)
	if oidc.Management == nil {
		return named
	}
	clients := oidc.Management.Clients
	for _, confidential := range []*core.ConfidentialClient{clients.Identity, clients.Optimize} {
		if confidential != nil {
			named = append(named, confidential.ClientSecretRef)
		}
	}
	if clients.WebModelerAPI != nil {
		named = append(named, clients.WebModelerAPI.ClientSecretRef)
	}
	return named
}

func (s sources) hasCredentials(ctx context.Context, namespace string, ref *core.LocalCredentialsRef) error {
	if ref == nil {
		return nil
	}
	return s.hasKeys(ctx, namespace, ref.Name, ref.UsernameKey, ref.PasswordKey)
}

func (s sources) hasKeys(ctx context.Context, namespace, name string, keys ...string) error {
	_, err := s.secrets.Get(ctx, namespace, name, keys...)
	return err
}
