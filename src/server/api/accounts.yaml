paths:
  /api/accounts:
    get:
      operationId: listAccounts
      summary: Every account, the owner first
      responses:
        '200':
          description: With their tokens, and how many browsers are signed in
          content:
            application/json:
              schema:
                type: object
                required: [accounts]
                properties:
                  accounts:
                    type: array
                    items:
                      $ref: '#/components/schemas/Account'
                      required: [tokens, sessions]
                      properties:
                        sessions: {type: integer}
                        tokens: {type: array, items: {$ref: '#/components/schemas/AccountToken'}}
    post:
      operationId: addAccount
      summary: Add an account. One without a password can only use tokens
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name, kind]
              additionalProperties: false
              properties:
                name: {type: string}
                kind: {$ref: '#/components/schemas/AccountKind'}
                password: {type: string}
                workflows: {$ref: '#/components/schemas/AccountGrants'}
                projects: {$ref: '#/components/schemas/AccountGrants'}
                roles: {$ref: '#/components/schemas/AccountGrants'}
      responses:
        '201': {$ref: '#/components/responses/Account'}
  /api/accounts/{account}:
    patch:
      operationId: changeAccount
      summary: Change an account. A new kind drops its grants, and a new password ends its sessions
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                kind: {$ref: '#/components/schemas/AccountKind'}
                password: {type: string}
                workflows: {$ref: '#/components/schemas/AccountGrants'}
                projects: {$ref: '#/components/schemas/AccountGrants'}
                roles: {$ref: '#/components/schemas/AccountGrants'}
      responses:
        '200': {$ref: '#/components/responses/Account'}
    delete:
      operationId: removeAccount
      summary: Remove an account with its sessions and tokens
      responses:
        '200': {$ref: '#/components/responses/Done'}
  /api/accounts/{account}/sessions:
    delete:
      operationId: signAccountOut
      summary: Sign it out of every browser. The owner's link is replaced too
      responses:
        '200': {$ref: '#/components/responses/Done'}
  /api/accounts/{account}/tokens:
    post:
      operationId: issueToken
      summary: Make an API token with the account's rights
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [label]
              additionalProperties: false
              properties: {label: {type: string}}
      responses:
        '201':
          description: The token is told only this once
          content:
            application/json:
              schema:
                type: object
                required: [id, token]
                properties: {id: {type: string}, token: {type: string}}
  /api/accounts/{account}/tokens/{token}:
    delete:
      operationId: revokeToken
      summary: Revoke a token, by its id
      responses:
        '200': {$ref: '#/components/responses/Done'}
components:
  responses:
    Account:
      description: The account
      content: {application/json: {schema: {$ref: '#/components/schemas/Account'}}}
  schemas:
    AccountKind: {enum: [admin, operator, viewer, device]}
    AccountGrants: {type: array, items: {type: string}}
    Account:
      type: object
      required: [name, kind, workflows, projects, roles, has_password]
      properties:
        name: {type: string}
        kind: {$ref: '#/components/schemas/AccountKind'}
        workflows: {$ref: '#/components/schemas/AccountGrants'}
        projects: {$ref: '#/components/schemas/AccountGrants'}
        roles: {$ref: '#/components/schemas/AccountGrants'}
        has_password: {type: boolean}
    AccountToken:
      type: object
      required: [id, label, created]
      properties:
        id: {type: string}
        label: {type: string}
        created: {type: integer, description: Unix seconds}
