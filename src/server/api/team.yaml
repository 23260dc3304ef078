paths:
  /api/team:
    get:
      operationId: getTeam
      summary: Show the organisation in force, and what each role may do
      responses:
        '200':
          description: The team
          content:
            application/json:
              schema:
                type: object
                required: [default_role, roles, members]
                properties:
                  default_role: {type: string}
                  members: {$ref: '#/components/schemas/TeamMembers'}
                  roles:
                    type: array
                    items:
                      type: object
                      required: [name, model, tools, reasons, withheld, workers]
                      properties:
                        name: {type: string}
                        model: {type: string}
                        folder: {type: string}
                        tools: {type: array, items: {type: string}}
                        reasons: {type: object, description: Why it has each tool}
                        withheld: {type: object, description: Why it lacks each other one}
                        workers: {type: object, description: 'Those it may delegate to, and what each then loses'}
  /api/team/file:
    get:
      operationId: getTeamFile
      summary: Read and check a team file. A shipped team stands in for a file that teams/ lacks
      parameters:
        - {name: path, in: query, required: true, schema: {$ref: '#/components/schemas/TeamPath'}}
      responses:
        '200':
          description: The file, which is empty where it does not exist
          content: {application/json: {schema: {$ref: '#/components/schemas/TeamFile'}}}
    put:
      operationId: saveTeamFile
      summary: Save a team file. Outside teams/, one with mistakes is refused
      parameters:
        - {name: path, in: query, required: true, schema: {$ref: '#/components/schemas/TeamPath'}}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [text]
              properties:
                text: {type: string}
                version: {$ref: '#/components/schemas/TeamVersion'}
      responses:
        '200':
          description: It is on disk, and the workspace's team.md is in force
          content: {application/json: {schema: {$ref: '#/components/schemas/TeamFile'}}}
    patch:
      operationId: changeTeamFile
      summary: Change one part of a team file, and leave its other lines as they are
      parameters:
        - {name: path, in: query, required: true, schema: {$ref: '#/components/schemas/TeamPath'}}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [change]
              properties:
                version: {$ref: '#/components/schemas/TeamVersion'}
                change:
                  type: object
                  additionalProperties: false
                  properties:
                    name: {type: string, pattern: '\S', maxLength: 60}
                    charter: {type: string}
                    rules: {type: string}
                    replaces: {type: string, description: 'The member that "member" replaces. Alone, the one to remove'}
                    member:
                      type: object
                      required: [name]
                      additionalProperties: {type: string}
                      propertyNames: {enum: [name, post, level, superiors, human, tools, deny, skills, model, personality, duties, standards, prohibitions]}
                      properties:
                        name: {type: string, pattern: '\S', maxLength: 64}
      responses:
        '200':
          description: As for a save
          content: {application/json: {schema: {$ref: '#/components/schemas/TeamFile'}}}
  /api/team/check:
    post:
      operationId: checkTeamFile
      summary: Check a text as that file, without saving it
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [path, text]
              properties:
                path: {$ref: '#/components/schemas/TeamPath'}
                text: {type: string}
      responses:
        '200':
          description: The file as it would be
          content: {application/json: {schema: {$ref: '#/components/schemas/TeamFile'}}}
  /api/teams:
    get:
      operationId: listTeams
      summary: List the teams in teams/ and the shipped ones, which come in the language of Accept-Language
      responses:
        '200':
          description: The teams
          content:
            application/json:
              schema:
                type: object
                required: [has_own, teams]
                properties:
                  has_own: {type: boolean, description: The workspace has a team.md}
                  teams:
                    type: array
                    items:
                      type: object
                      required: [name, title, members]
                      properties:
                        name: {type: string}
                        title: {type: [string, 'null'], description: Null while the file has mistakes}
                        members: {type: integer}
    post:
      operationId: createTeam
      summary: Start a team in a new folder of teams/
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [title]
              properties:
                title: {type: string, pattern: '\S', maxLength: 60}
      responses:
        '201':
          description: Its file
          content: {application/json: {schema: {$ref: '#/components/schemas/TeamFile'}}}
  /api/teams/{team}/use:
    post:
      operationId: useTeam
      summary: Make a team this workspace's team.md. The one that it replaces is kept as team.md.old
      responses:
        '200': {$ref: '#/components/responses/Done'}
components:
  schemas:
    TeamPath: {type: string, description: 'team.md, teams/NAME/team.md, or a project''s tasks/NAME/team.md or rules.md'}
    TeamVersion: {type: string, description: 'As it was read. Where the file has changed since, the answer is 409'}
    TeamRemarks:
      type: array
      items:
        type: object
        required: [line, text]
        properties:
          line: {type: integer, description: 0 for the whole file}
          text: {type: string}
    TeamMembers:
      type: array
      items:
        type: object
        required: [id, name, post, level, superiors, human, lead]
        properties:
          id: {type: string}
          name: {type: string}
          post: {type: string}
          level: {type: integer}
          superiors: {type: array, items: {type: string}}
          human: {type: boolean}
          lead: {type: boolean}
    TeamFile:
      type: object
      required: [path, text, version, exists, mistakes, warnings]
      properties:
        path: {type: string}
        text: {type: string}
        version: {type: string}
        exists: {type: boolean}
        mistakes: {$ref: '#/components/schemas/TeamRemarks'}
        warnings: {$ref: '#/components/schemas/TeamRemarks'}
        members: {$ref: '#/components/schemas/TeamMembers'}
        stages: {type: array, items: {type: boolean}, description: 'Which are done: name, project structure, members, rules, check'}
        outline:
          type: object
          description: Its parts as they are worded, also where it has mistakes
          required: [members]
          properties:
            name: {type: string}
            charter: {type: string}
            rules: {type: string}
            members: {type: array, items: {type: object, required: [name]}}
