paths:
  /api/setup:
    get:
      operationId: getSetup
      summary: The model and the team in use, and any download
      responses:
        '200':
          description: How things stand
          content: {application/json: {schema: {$ref: '#/components/schemas/Setup'}}}
  /api/setup/models:
    get:
      operationId: listModelChoices
      summary: The files in models/, the model servers on this machine, and what can be downloaded
      responses:
        '200':
          description: The choices
          content: {application/json: {schema: {$ref: '#/components/schemas/ModelChoices'}}}
  /api/setup/model:
    put:
      operationId: chooseModel
      summary: Make a file or a server the team's model, in config.toml
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              minProperties: 1
              maxProperties: 1
              properties:
                file: {type: string, minLength: 1, description: 'A GGUF file, as model_path gives it'}
                server: {type: string, description: The base_url of one that was found}
      responses:
        '200':
          description: It is in force
          content: {application/json: {schema: {$ref: '#/components/schemas/Setup'}}}
  /api/setup/download:
    post:
      operationId: downloadModel
      summary: Get a model of the catalogue, and then choose it. Notices of the type `download` tell its progress
      requestBody:
        content:
          application/json:
            schema: {type: object, additionalProperties: false, required: [model], properties: {model: {type: string}}}
      responses:
        '202':
          description: It has begun. While it runs, another is a 409
          content: {application/json: {schema: {$ref: '#/components/schemas/Setup'}}}
    delete:
      operationId: stopDownload
      summary: Stop the download. The next try goes on from there
      responses:
        '200':
          description: It is stopping
          content: {application/json: {schema: {$ref: '#/components/schemas/Setup'}}}
  /api/setup/examples:
    get:
      operationId: listExamples
      summary: The example tasks
      responses:
        '200':
          description: All of them
          content:
            application/json:
              schema:
                type: object
                required: [examples]
                properties:
                  examples:
                    type: array
                    items:
                      type: object
                      required: [name, language, request, files]
                      properties:
                        name: {type: string}
                        language: {type: string}
                        request: {type: string}
                        files: {type: array, items: {type: string}}
  /api/setup/examples/{example}/run:
    post:
      operationId: runExample
      summary: Make a task of an example, and run it
      responses:
        '202':
          description: It has begun
          content: {application/json: {schema: {type: object, required: [task], properties: {task: {type: string}}}}}
components:
  schemas:
    Setup:
      type: object
      required: [download]
      properties:
        model: {type: string, description: Absent until there is one}
        team: {type: string, description: Absent without a team.md}
        download:
          type: object
          required: [state]
          properties:
            state: {enum: [idle, fetching, converting, done, cancelled, failed]}
            model: {type: string}
            file: {type: string}
            done: {type: integer, description: Bytes of that file}
            size: {type: integer}
            error: {type: string}
            next: {type: string, description: The model to try where the hub refused this one}
    ModelChoices:
      type: object
      required: [installed, servers, catalogue, has_engine]
      properties:
        has_engine: {type: boolean, description: 'Whether llama-server is installed, which a file needs'}
        installed:
          type: array
          items:
            type: object
            required: [name, path, size, in_use]
            properties: {name: {type: string}, path: {type: string}, size: {type: integer}, in_use: {type: boolean}}
        servers:
          type: array
          items:
            type: object
            required: [provider, base_url, model]
            properties: {provider: {type: string}, base_url: {type: string}, model: {type: string}}
        catalogue:
          type: array
          items:
            type: object
            required: [name, repository, file, gigabytes, recommended, suits]
            properties:
              name: {type: string}
              repository: {type: string}
              file: {type: string}
              gigabytes: {type: number}
              recommended: {type: boolean}
              suits: {type: boolean, description: Whether this machine runs it well}
