package cluster

import (
	"fmt"
	"strings"

	core "github.com/fleetgate/fleetgate/crds/core/v1"
)

const (
	authenticationPrefix = "CAMUNDA_SECURITY_AUTHENTICATION_"
	initializationPrefix = "CAMUNDA_SECURITY_INITIALIZATION_"
	adminRolePrefix      = initializationPrefix + "DEFAULTROLES_ADMIN_"
)

func (in inputs) securityEnv(env *variables) {
	if in.OIDC == nil {
		in.basicEnv(env)
		return
	}
	in.oidcEnv(env)
	if admins := in.Auth.Admin; admins != nil {
		oidcAdminsEnv(env, admins)
	}
	// Without that claim Camunda takes every token for a user's, and a client can have no role.
	if *in.Connectors.Enabled && in.OIDC.ClientIDClaim != "" {
		env.set(initializationPrefix+"DEFAULTROLES_CONNECTORS_CLIENTS_0", in.OIDC.ClientID)
	}
}

func (in inputs) basicEnv(env *variables) {
	const prefix = initializationPrefix + "USERS_0_"
	env.set(authenticationPrefix+"METHOD", string(core.AuthBasic))
	env.set(prefix+"USERNAME", adminUser)
	env.setSecret(prefix+"PASSWORD", in.adminRef(passwordKey))
	env.set(prefix+"NAME", adminUser)
	env.setSecret(prefix+"EMAIL", in.adminRef(emailKey))
	env.set(adminRolePrefix+"USERS_0", adminUser)
}

func (in inputs) oidcEnv(env *variables) {
	const prefix = authenticationPrefix + "OIDC_"
	env.set(authenticationPrefix+"METHOD", string(core.AuthOIDC))
	env.set(prefix+"ISSUERURI", in.OIDC.IssuerURL)
	env.set(prefix+"CLIENTID", in.OIDC.ClientID)
	env.setSecret(prefix+"CLIENTSECRET", in.clientSecretRef())
	env.set(prefix+"AUDIENCES", in.OIDC.Audience)
	env.set(prefix+"JWKSETURI", in.OIDC.JWKSURL)
	env.set(prefix+"TOKENURI", in.OIDC.TokenURL)
	env.set(prefix+"AUTHORIZATIONURI", in.OIDC.AuthURL)
	env.set(prefix+"USERNAMECLAIM", in.OIDC.UsernameClaim)
	env.set(prefix+"CLIENTIDCLAIM", in.OIDC.ClientIDClaim)
	if in.ExternalURL != "" {
		env.set(prefix+"REDIRECTURI", strings.TrimRight(in.ExternalURL, "/")+"/sso-callback")
	}
}

func oidcAdminsEnv(env *variables, admins *core.OIDCAdmins) {
	env.setList(adminRolePrefix+"USERS_", admins.Users)
	env.setList(adminRolePrefix+"CLIENTS_", admins.Clients)
	for i, rule := range admins.MappingRules {
		prefix := fmt.Sprintf("%sMAPPINGRULES_%d_", initializationPrefix, i)
		env.set(prefix+"MAPPINGRULEID", rule.ID)
		env.set(prefix+"CLAIMNAME", rule.ClaimName)
		env.set(prefix+"CLAIMVALUE", rule.ClaimValue)
		env.set(fmt.Sprintf("%sMAPPINGRULES_%d", adminRolePrefix, i), rule.ID)
	}
}
