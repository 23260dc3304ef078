paths:
  /sign-in:
    get:
      operationId: followOwnerLink
      summary: The owner's link, which signs a browser in
      parameters:
        - {name: key, in: query, required: true, schema: {type: string}}
      responses:
        '303': {description: 'On to the panel, with a session cookie if the key is right'}
  /api/session:
    post:
      operationId: signIn
      summary: Sign in with a password, for a session cookie
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name, password]
              additionalProperties: false
              properties:
                name: {type: string, maxLength: 100}
                password: {type: string, maxLength: 1000}
      responses:
        '200': {$ref: '#/components/responses/Account'}
    delete:
      operationId: signOut
      summary: End the session, or revoke the token, that this request is sent with
      responses:
        '200': {$ref: '#/components/responses/Done'}
  /api/me:
    get:
      operationId: getOwnAccount
      summary: The caller's account
      responses:
        '200': {$ref: '#/components/responses/Account'}
  /api/me/password:
    put:
      operationId: changeOwnPassword
      summary: Change the caller's password, which ends its other sessions
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [password, new_password]
              additionalProperties: false
              properties:
                password: {type: string, maxLength: 1000}
                new_password: {type: string}
      responses:
        '200': {$ref: '#/components/responses/Account'}
